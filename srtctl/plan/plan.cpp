#include "srtctl/plan/plan.hpp"

#include <set>

namespace srtctl::plan {

GpuCounts Plan::gpus() const {
  using Gpus = std::set<std::pair<std::string_view, int>>;
  Gpus working;
  Gpus prefill;
  Gpus decode;
  std::set<std::string_view> worker_nodes;
  std::set<std::string_view> decode_nodes;
  for (const Step& step : steps) {
    if (step.kind != StepKind::worker) continue;
    for (std::size_t node = 0; node < step.nodes.size(); ++node) {
      worker_nodes.insert(step.nodes[node]);
      if (step.is(Role::decode)) decode_nodes.insert(step.nodes[node]);
      for (const int gpu : step.gpus_on(node)) {
        working.emplace(step.nodes[node], gpu);
        if (step.is(Role::prefill)) prefill.emplace(step.nodes[node], gpu);
        if (step.is(Role::decode)) decode.emplace(step.nodes[node], gpu);
      }
    }
  }
  const auto count = [](const auto& members) { return static_cast<int>(members.size()); };
  return {.prefill = count(prefill),
          .decode = count(decode),
          .working = count(working),
          .on_worker_nodes = count(worker_nodes) * gpus_per_node,
          .on_decode_nodes = count(decode_nodes) * gpus_per_node,
          .allocated = nodes * gpus_per_node};
}

std::optional<double> Plan::most_gpu_hours() const {
  if (time_limit_s == Seconds(0)) return std::nullopt;
  return time_limit_s.count() / 3600 * gpus().allocated;
}

Result<const Step*> Plan::step_named(std::string_view given) const {
  if (const Step* step = find_step(given)) return step;
  return fail("job {} has no step `{}`", job_id, printable(given))
      .help("it has " + join(mapped(steps, &Step::name), ", "));
}

const Benchmark* Plan::benchmark_of_step(std::string_view step_name) const {
  return step_name.empty() ? nullptr : find_by(benchmarks, step_name, &Benchmark::step);
}

}  // namespace srtctl::plan
