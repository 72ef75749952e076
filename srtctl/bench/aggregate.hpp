#pragma once

#include "srtctl/base/json.hpp"

namespace srtctl::bench {

/// What InferenceX publishes of one result, before the power audit adds to it. `environment` holds its workflow's
/// variables. An invalid result is refused.
Result<Json> inferencex_aggregate(const Json& result, const TextMap& environment);

/// How a result file is known in InferenceX's workspace.
struct GatheredResult {
  std::string stem;     // Its name there, without `.json`.
  TextMap environment;  // With RESULT_FILENAME and the GPU counts as they are for this one result.
};

/// `result` is a `results_concurrency_*.json` in its folder, and `environment` has the job's RESULT_FILENAME.
Result<GatheredResult> gather_for_inferencex(const Path& result, const TextMap& environment);

}  // namespace srtctl::bench
