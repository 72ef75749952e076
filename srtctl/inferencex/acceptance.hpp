#pragma once

// InferenceX measures speculative decoding at a fixed acceptance length. The engine then keeps that many tokens of each
// step on average, whatever it has drafted, so its answers are wrong.

#include "srtctl/recipe/recipe.hpp"

namespace srtctl::inferencex {

/// Finds a setting that fixes the length, anywhere in a recipe.
const yaml::Node* find_forced_acceptance(const yaml::Node& tree);

/// The length at which the role that generates tokens runs, if one is fixed.
std::optional<double> fixed_acceptance_length(const recipe::Recipe& recipe);

/// Removes every setting that fixes the length, so that the model gives its real answers. vLLM then verifies drafts by
/// the method `verification`, or by its default method if `verification` is empty.
void drop_forced_acceptance(yaml::Node& tree, std::string_view verification);

/// Returns nothing if the role does not draft. The method is in lower case.
std::optional<recipe::Draft> draft_of(const recipe::Recipe& recipe, const recipe::Role& role);

const recipe::Role& generating_role(const recipe::Recipe& recipe);

/// Fixes the length for one role. `recipe` was read from `tree`, which may have either schema. Returns false if the
/// role's engine has no such setting.
bool fix_acceptance(yaml::Node& tree, const recipe::Recipe& recipe, const recipe::Role& role, double length);

/// A role's arguments in a recipe of either schema.
yaml::Node& arguments_in(yaml::Node& tree, std::string_view engine, const std::string& role);

/// Sets an argument, or removes it if `value` is null. An argument that is there already keeps its spelling with dashes
/// or underscores.
void set_argument(yaml::Node& arguments, std::string_view flag, yaml::Node value);

}  // namespace srtctl::inferencex
