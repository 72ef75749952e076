#pragma once

#include "srtctl/bench/settings.hpp"
#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Below `runtime/`: what a benchmark prepares for itself. It is not bundled.
constexpr std::string_view kScratchFolder = "scratch";

/// What a built-in type runs. Each list runs in order, until a command fails.
struct BenchmarkCommands {
  std::vector<Words> setup;  // In the serving container, while the weights load.
  std::vector<Words> measure;
};

/// Also completes `params`, which is all that the client reads.
BenchmarkCommands native_commands(Job& job, Json& params);
/// For the types that launch a third-party tool.
BenchmarkCommands tool_commands(const Job& job, const Json& params);

/// The workers that a load generator tells when to profile.
std::vector<bench::Profiler> profilers_of(const Job& job);

inline std::string scratch_file(std::string_view name) {
  return runtime_file(fmt::format("{}/{}", kScratchFolder, name));
}

}  // namespace srtctl::compile
