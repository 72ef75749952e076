#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Adds the client and the eval, and describes the workload.
void add_benchmark(Job& job);

/// The settings of a built-in type, with its defaults. Reports those that it needs and lacks.
Json benchmark_params(Job& job);

/// Reports `benchmark.<key>` as missing unless it is `given`.
void require_benchmark_key(Job& job, bool given, std::string_view key);

/// What tells a client where the workers are, and how they are profiled.
TextMap client_environment(const Job& job);
/// The pages of engine metrics that a custom client should read.
Words worker_metrics_urls(const Job& job);
Words kvbm_metrics_urls(const Job& job);

/// The grace period to hand to AIPerf, unless the recipe already does. `own` is the client's own setting.
std::optional<int> added_grace_period(Job& job, const yaml::Node& own);

/// The accuracy run, without its name and its place in the order.
plan::Step eval_step(const Job& job);

}  // namespace srtctl::compile
