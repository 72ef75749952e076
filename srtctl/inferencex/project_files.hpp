#pragma once

// These functions read what the files of an InferenceX checkout say about the jobs that run in it.

#include "srtctl/plan/benchmark.hpp"

namespace srtctl::inferencex {

constexpr std::string_view kRuntimeSettings = "benchmarks/runtime_settings.sh";
constexpr std::string_view kGoldenCurves = "infx/golden_al_distribution";

/// Gives a file's text by its path in the checkout, or nothing.
using ReadProjectFile = std::function<std::optional<std::string>(const std::string& path)>;

/// The kind of client that a custom command starts.
plan::Client client_of_command(std::string_view command);

/// Whether the AgentX script that `command` starts hands `AIPERF_BENCHMARK_GRACE_PERIOD` to AIPerf.
bool reads_grace_period(std::string_view command, const ReadProjectFile& read);

/// The highest version of `samples.csv` that the project's power validator takes.
int readable_samples_version(const ReadProjectFile& read);

/// Reads the thresholds for a model's evals. Returns nothing if the project has no file of thresholds.
Result<std::optional<plan::Scoring>> read_thresholds(const ReadProjectFile& read, const std::string& model_prefix);

/// The threshold of a task that the project's file does not name.
constexpr double kUsualThreshold = 0.85;

}  // namespace srtctl::inferencex
