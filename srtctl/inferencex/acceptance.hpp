#pragma once

// InferenceX measures speculative decoding at a fixed acceptance length: the engine keeps so many tokens of each step
// on average, whatever it has drafted. Its answers are then wrong.

#include "srtctl/recipe/recipe.hpp"

namespace srtctl::inferencex {

/// The setting, anywhere in a recipe, that fixes the length.
const yaml::Node* find_forced_acceptance(const yaml::Node& tree);

/// The length at which the role that generates tokens runs, if one is fixed.
std::optional<double> fixed_acceptance_length(const recipe::Recipe& recipe);

/// Takes every such setting out, so that the model's answers are its own. vLLM then verifies drafts by the method
/// `verification`, or by its default if that is empty.
void drop_forced_acceptance(yaml::Node& tree, std::string_view verification);

/// How a role drafts tokens. What the recipe does not say is empty.
struct Draft {
  std::string method;  // In lower case.
  std::int64_t length = 0;
  std::string model;
  std::string sampler;
  std::string verification;
  std::string kv_cache_dtype;
  bool is_adaptive = false;  // The engine chooses in each step how many tokens it verifies.
};

/// Nothing if the role does not draft.
std::optional<Draft> draft_of(const recipe::Recipe& recipe, const recipe::Role& role);

const recipe::Role& generating_role(const recipe::Recipe& recipe);

/// Fixes the length for one role. `recipe` was read from `tree`, which may have either schema. False if the role's
/// engine has no such setting.
bool fix_acceptance(yaml::Node& tree, const recipe::Recipe& recipe, const recipe::Role& role, double length);

/// A role's arguments in a recipe of either schema.
yaml::Node& arguments_in(yaml::Node& tree, std::string_view engine, const std::string& role);

/// Sets an argument, under the spelling that `arguments` have for it.
void set_argument(yaml::Node& arguments, std::string_view flag, yaml::Node value);

/// Removes an argument, whether it is spelled with dashes or with underscores.
void unset_argument(yaml::Node& arguments, std::string_view flag);

}  // namespace srtctl::inferencex
