#pragma once

// What the files of this folder offer each other. `given` is always the benchmark that is being compiled.

#include "srtctl/compile/job.hpp"
#include "srtctl/plan/listing.hpp"

namespace srtctl::compile {

/// What a built-in type runs. Each list runs in order, until a command fails.
struct BenchmarkCommands {
  std::vector<Words> setup;  // In the serving container, while the weights load.
  std::vector<Words> measure;
};

/// Also completes `benchmark.load`, which is all that the native client reads.
BenchmarkCommands native_commands(Job& job, const recipe::Benchmark& given, plan::Benchmark& benchmark);

/// Returns the settings of a type that launches a third-party tool, with their defaults. Reports required settings that
/// are missing.
Json tool_params(Job& job, const recipe::Benchmark& given);
BenchmarkCommands tool_commands(const Job& job, const recipe::Benchmark& given, const Json& params);

/// Builds the step of the eval. The caller gives it its name and its place in the order.
plan::Step eval_step(const Job& job, const recipe::Benchmark& given);

/// Finds out which client a custom command starts, what it will measure, and where its results will be.
void recognise_client(const Job& job, const recipe::Benchmark& given, plan::Benchmark& benchmark, plan::Step& step);

/// Gives an eval of InferenceX's the thresholds of its project.
void add_scoring(Job& job, plan::Benchmark& benchmark, const plan::Step& step);

/// Reports `key` as missing unless it `is_there`.
void require_benchmark_key(Job& job, const recipe::Benchmark& given, bool is_there, std::string_view key);

/// The grace period to pass to AIPerf, or nothing if the recipe passes one already. `own` is the client's own setting.
std::optional<int> added_grace_period(Job& job, const recipe::Benchmark& given, const yaml::Node& own);

/// The variables that tell a client where the workers are, and how they are profiled.
TextMap client_environment(const Job& job, const recipe::Benchmark& given);
/// The pages of engine metrics that a client should read.
Words worker_metrics_urls(const Job& job);
Words kvbm_metrics_urls(const Job& job);

/// The workers that a load generator tells when to profile.
std::vector<plan::Profiler> profilers_of(const Job& job);

inline std::string scratch_file(const Job& job, std::string_view name) {
  return job.path(Path(plan::scratch_in_container()) / name);
}

}  // namespace srtctl::compile
