#pragma once

#include "srtctl/plan/plan.hpp"

namespace srtctl::plan {

/// Where a listed benchmark's containers see the logs of the whole job.
constexpr std::string_view kJobLogsMount = "/job_logs";

/// Where containers see the job's scratch folder.
std::string scratch_in_container();

/// Gives `benchmark`, which is one of the plan's, a name, steps and folders of its own, so that it can stand beside
/// others. Its client sees that folder as `/logs`, so it leaves the same files there as it would in a job of its own.
/// It may have a name already. The names of a sole benchmark and of its eval take all that away again.
void list_benchmark(Plan& plan, Benchmark& benchmark, const std::string& name);

/// Takes the chosen benchmarks out of the plan, with their steps.
void drop_benchmarks(Plan& plan, const std::function<bool(const Benchmark&)>& chosen);

}  // namespace srtctl::plan
