#pragma once

#include "srtctl/plan/plan.hpp"

namespace srtctl::plan {

/// Where a listed benchmark's containers see the logs of the whole job.
constexpr std::string_view kJobLogsMount = "/job_logs";

/// Where containers see the job's scratch folder.
std::string scratch_in_container();

/// Makes `benchmark`, which belongs to `plan`, a listed benchmark called `name`. It gets its own step names and folder,
/// so that other benchmarks can share the job. Its client sees that folder as `/logs`, and so writes the same files as
/// in a job of its own. A benchmark that is listed already is renamed. If `name` is that of a sole benchmark or of its
/// eval, the listing is undone.
void list_benchmark(Plan& plan, Benchmark& benchmark, const std::string& name);

/// Takes the chosen benchmarks out of the plan, with their steps.
void drop_benchmarks(Plan& plan, const std::function<bool(const Benchmark&)>& chosen);

}  // namespace srtctl::plan
