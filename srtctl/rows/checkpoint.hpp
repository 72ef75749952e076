#pragma once

#include "srtctl/compile/compile.hpp"
#include "srtctl/rows/setting.hpp"

namespace srtctl::rows {

/// Replaces `model.path` with the checkpoint of the row's model, if the path is an alias or names that model on the
/// Hub. Returns the checkpoint's host path, or an empty text if the job uses no checkpoint.
std::string settle_checkpoint(yaml::Node& recipe, const Setting& setting, const compile::Settings& settings,
                              const matrix::MatchingRules& rules, Diagnostics& findings);

}  // namespace srtctl::rows
