#include "srtctl/power/probe_results.hpp"

#include <map>

#include "srtctl/base/json_record.hpp"

namespace srtctl::power {
namespace {

struct ProbeMeasure {
  double ProbedGpu::* time;
  std::string_view what;
  std::string_view unit;
  double tolerance;  // The tolerances differ, because times of microseconds scatter far more than long ones.
};

constexpr ProbeMeasure kProbeMeasures[] = {
    {&ProbedGpu::compute_ms, "the compute-bound kernel", "ms", 1.05},
    {&ProbedGpu::tiny_kernel_us, "the tiny kernel", "µs", 1.5},
    {&ProbedGpu::launch_us, "an empty launch", "µs", 1.5},
};

}  // namespace

Words find_stragglers(const std::vector<ProbedGpu>& gpus) {
  Words stragglers;
  for (const ProbeMeasure& measure : kProbeMeasures) {
    std::map<std::string, std::vector<double>> by_model;
    for (const ProbedGpu& gpu : gpus) by_model[gpu.name].push_back(gpu.*measure.time);
    for (auto& [model, times] : by_model) std::ranges::sort(times);
    for (const ProbedGpu& gpu : gpus) {
      const std::vector<double>& times = by_model[gpu.name];
      const double usual = times[(times.size() - 1) / 2];
      if (gpu.*measure.time <= measure.tolerance * usual) continue;
      stragglers.push_back(fmt::format("{0} GPU {1} took {2:.2f} {4} for {5}, its peers {3:.2f} {4}", gpu.host,
                                       gpu.index, gpu.*measure.time, usual, measure.unit, measure.what));
    }
  }
  return stragglers;
}

Json to_json(const std::vector<ProbedGpu>& gpus) {
  return Json::Object{{"format", 1}, {"gpus", record_to_json(gpus)}, {"stragglers", find_stragglers(gpus)}};
}

std::vector<ProbedGpu> read_probe_results(const Path& folder) {
  std::vector<ProbedGpu> gpus;
  for (const Path& file : list_folder(folder)) {
    const auto of_host = record_from_json<std::vector<ProbedGpu>>(read_json_file(file).value_or(Json())["gpus"]);
    if (of_host) append(gpus, *of_host);
  }
  return gpus;
}

}  // namespace srtctl::power
