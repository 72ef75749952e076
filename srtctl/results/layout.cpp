#include "srtctl/results/layout.hpp"

#include "srtctl/record/window.hpp"

namespace srtctl::results {
namespace {

std::string power_folder(const plan::Plan& plan) { return plan.telemetry.value_or(plan::Telemetry{}).storage_subdir; }

}  // namespace

Path result_path(const plan::Workload& load, const plan::GpuCounts& gpus, const record::PointId& point) {
  const Path folder = load.dataset_path.empty() ? fmt::format("sa-bench_isl_{}_osl_{}", load.isl, load.osl)
                                                : fmt::format("sa-bench_custom_{}", load.dataset_path.stem());
  return record::folder_of_repeat(point.repeat) / folder /
         fmt::format("results_concurrency_{}.json", concurrency_and_gpus(point.concurrency, gpus));
}

std::string concurrency_and_gpus(int concurrency, const plan::GpuCounts& gpus) {
  const std::string roles = gpus.disaggregated() ? fmt::format("_ctx_{}_gen_{}", gpus.prefill, gpus.decode) : "";
  return fmt::format("{}_gpus_{}{}", concurrency, gpus.working, roles);
}

power::Package package_of(const plan::Plan& plan, const record::JobDirectory& job, ResultFiles& files) {
  return package_at(job.logs() / power_folder(plan), job.logs(), files);
}

power::Package package_at(const Path& root, const Path& logs, ResultFiles& files) {
  return {root, logs, [&files](const Path& file) { return files.summary_of(file); }};
}

Path windows_of(const plan::Plan& plan, const plan::Benchmark& benchmark, const record::JobDirectory& job) {
  return power::Package{job.logs() / benchmark.folder() / power_folder(plan)}.windows();
}

}  // namespace srtctl::results
