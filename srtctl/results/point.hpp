#pragma once

#include "srtctl/base/json.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::results {

/// A point with all that is known of it. Ask for its figures through the table in metrics.hpp.
struct Point : record::Point {
  /// Its result under sa-bench's keys, whichever client measured it. Null if there is none to read.
  Json summary;
  std::string marked_result;  // For AgentX, the file that the window names. It is not the aggregate.
  std::optional<int> isl;
  std::optional<int> osl;
  std::optional<int> working_gpus;  // The divisor of its figures per GPU.
  std::string client;               // Name and version; "other" if it is not srtctl's.
  std::string prompt_mode;
  bool lacks_only_power = false;  // It was measured well, and is invalid because power is required.
};

/// Makes a point from a result, with its figures and the verdict of the client that wrote it. A result that could not
/// be read gives an invalid point.
Point point_of(const record::PointId& id, const Path& file, const Result<Json>& summary);

/// An invalid point without figures.
Point point_without_result(const record::PointId& id, std::string reason = "not_measured");

}  // namespace srtctl::results
