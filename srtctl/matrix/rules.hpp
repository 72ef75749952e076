#pragma once

// A project file's rules state the special cases of single clusters and models, so that srtctl's code names none of
// them.

#include "srtctl/yaml/fields.hpp"

namespace srtctl::matrix {

/// What is known of a row, by the names that conditions use. A fact may have several values, or none.
using Facts = OrderedMap<Words>;

/// Shell patterns for some facts. The condition holds if each of those facts has a value that matches one of its
/// patterns.
struct Condition {
  OrderedMap<Words> patterns;
  Span place;

  bool read(const yaml::Node& node, yaml::Reader& reader);
  static Json schema();

  /// Returns the first fact that does not match, or an empty text if the condition holds.
  std::string first_mismatch(const Facts& facts) const;
};

struct Rule {
  Condition when;
  Condition needs;
  yaml::Node set;  // The keys of `set`, `defaults` and `unset` are dotted paths.
  yaml::Node defaults;
  Words unset;
  TextMap variables;
  std::string time_limit;
  std::string checkpoint;
  std::string model_entry;
  std::string draft_method;
  std::string curve;
  std::optional<double> acceptance_length;
  Words unset_args_if_fixed;

  void fields(yaml::Fields& table);
};

using MatchingRules = std::vector<const Rule*>;

/// Returns the rules whose `when` holds, in the order of the project file.
MatchingRules matching_rules(const std::vector<Rule>& rules, const Facts& facts);

/// The last value that one of `rules` gives to `member`.
template <class T>
T last_given(const MatchingRules& rules, T Rule::* member) {
  T value{};
  for (const Rule* rule : rules) {
    if (rule->*member != T{}) value = rule->*member;
  }
  return value;
}

/// Makes the rule's changes to a recipe.
void edit_recipe(yaml::Node& recipe, const Rule& rule);

}  // namespace srtctl::matrix
