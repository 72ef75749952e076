#pragma once

#include "srtctl/yaml/node.hpp"

namespace srtctl::inferencex {

/// The setting, anywhere in a recipe, that makes an engine accept a fixed number of draft tokens, right or wrong.
const yaml::Node* find_forced_acceptance(const yaml::Node& tree);

/// Takes every such setting out, so that the model's answers are its own.
void drop_forced_acceptance(yaml::Node& tree);

}  // namespace srtctl::inferencex
