#pragma once

// These functions say where a job keeps its results.

#include "srtctl/plan/plan.hpp"
#include "srtctl/power/package/layout.hpp"
#include "srtctl/results/result_file.hpp"

namespace srtctl::results {

/// The native client's result for one point, below its benchmark's folder. InferenceX reads the GPU counts from the
/// name.
Path result_path(const plan::Workload& load, const plan::GpuCounts& gpus, const record::PointId& point);
/// The end of that name, such as `8_gpus_12_ctx_4_gen_8`.
std::string concurrency_and_gpus(int concurrency, const plan::GpuCounts& gpus);

/// Returns the job's power package. Its audit reads results through `files`, which must outlive the package.
power::Package package_of(const plan::Plan& plan, const record::JobDirectory& job, ResultFiles& files);
/// Returns the package at any path. The result paths in its windows start from `logs`.
power::Package package_at(const Path& root, const Path& logs, ResultFiles& files);

/// The folder in which a benchmark marks its windows.
Path windows_of(const plan::Plan& plan, const plan::Benchmark& benchmark, const record::JobDirectory& job);

}  // namespace srtctl::results
