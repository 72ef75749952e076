#pragma once

// `logs/engine_load.jsonl`: how full the queues and KV caches of a disaggregated job's workers were while it measured.

#include <optional>
#include <vector>

#include "srtctl/base/enums.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::record {

constexpr std::string_view kEngineLoadFile = "engine_load.jsonl";

/// The load on all workers of one role, at one moment.
struct EngineLoad {
  double time = 0;  // Unix time.
  std::string role;
  double waiting = 0;              // The number of waiting requests.
  std::optional<double> kv_usage;  // How full the fullest KV cache is, from 0 to 1.
};
BOOST_DESCRIBE_STRUCT(EngineLoad, (), (time, role, waiting, kv_usage))

Result<> append_engine_loads(const JobDirectory& job, const std::vector<EngineLoad>& loads);
std::vector<EngineLoad> read_engine_loads(const JobDirectory& job);

}  // namespace srtctl::record
