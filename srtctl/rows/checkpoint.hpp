#pragma once

#include "srtctl/compile/compile.hpp"
#include "srtctl/rows/setting.hpp"

namespace srtctl::rows {

/// Makes `model.path` the checkpoint of the row's model where it is an alias, or that model on the Hub and staged.
/// `by_rule` is what the project's rules say. Gives the checkpoint's host path, or nothing if none is used.
std::string settle_checkpoint(yaml::Node& recipe, const Setting& setting, const compile::Settings& settings,
                              const std::string& by_rule, Diagnostics& findings);

}  // namespace srtctl::rows
