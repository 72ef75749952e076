#pragma once

#include "srtctl/bench/settings.hpp"
#include "srtctl/compile/job.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::compile {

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
  return runtime_file((record::JobDirectory().scratch().filename() / name).native());
}

}  // namespace srtctl::compile
