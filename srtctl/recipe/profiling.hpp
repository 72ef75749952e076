#pragma once

#include "srtctl/yaml/fields.hpp"

namespace srtctl::recipe {

struct ProfilingPhase {
  std::optional<int> start_step;
  std::optional<int> stop_step;
  std::string capture_scope = "all";
  int worker_index = 0;
  int worker_rank = 0;

  void fields(yaml::Fields& table);
};

struct Profiling {
  std::string type = "none";
  std::optional<ProfilingPhase> prefill;
  std::optional<ProfilingPhase> decode;
  std::optional<ProfilingPhase> aggregated;
  std::optional<int> delay_secs;
  std::optional<int> duration_secs;
  int benchmark_duration_secs = 300;
  Words extra_nsys_args;
  std::string nsys_trace = "cuda,nvtx";
  std::optional<bool> trace_fork_before_exec;
  std::string capture_range_end = "stop";

  void fields(yaml::Fields& table);

  bool enabled() const { return type != "none"; }
  const std::optional<ProfilingPhase>& phase(std::string_view role) const {
    return role == "prefill" ? prefill : role == "decode" ? decode : aggregated;
  }
};

}  // namespace srtctl::recipe
