#include "srtctl/matrix/rules.hpp"

#include "srtctl/yaml/editing.hpp"

#include <fnmatch.h>

namespace srtctl::matrix {
namespace {

constexpr std::string_view kFactNames =
    "format cluster runner framework model model-prefix precision spec-decoding multinode agentic run-eval eval-only "
    "script router kv-offload-backend method";

}  // namespace

bool Condition::read(const yaml::Node& node, yaml::Reader& reader) {
  if (!node.is_map()) return reader.refuse(node, "a mapping");
  place = node.place();
  for (const yaml::Node& fact : node.children) {
    const yaml::Reader::Scope scope(reader, fact);
    if (!has_word(kFactNames, fact.key)) {
      reader.error(fact.place(), "unknown-field", fmt::format("a rule cannot ask for `{}`", fact.key))
          .help("it can ask for " + replace_all(kFactNames, " ", ", "));
    }
    Words& wanted = patterns[fact.key];
    for (const yaml::Node& value : fact.is_list() ? fact.children : std::vector{fact}) {
      if (!value.is_scalar()) reader.refuse(value, "a pattern, or a list of them");
      const bool is_switch = is_one_of(fact.key, {"multinode", "agentic", "run-eval", "eval-only"});
      if (value.is_scalar() && is_switch && !value.boolean() && !is_one_of(value.text, {"true", "false", "*"}))
        reader.refuse(value, "true or false, without quotes");
      if (fact.key == "format" && !is_one_of(value.text, {"earlier", "later"}))
        reader.refuse(value, "earlier or later");
      if (contains(value.text, ", ")) reader.refuse(value, "one pattern, or a list of them in brackets");
      wanted.push_back(value.boolean() ? fmt::format("{}", *value.boolean()) : value.text);
    }
  }
  return true;
}

Json Condition::schema() { return yaml::scalar_schema("object"); }

std::string Condition::first_mismatch(const Facts& facts) const {
  for (const auto& [name, wanted] : patterns) {
    bool matches = false;
    for (const std::string& value : facts.get(name)) {
      for (const std::string& pattern : wanted) matches = matches || fnmatch(pattern.c_str(), value.c_str(), 0) == 0;
    }
    if (!matches) return name;
  }
  return "";
}

void Rule::fields(yaml::Fields& table) {
  table.add("when", when, "The rows that it is for. Without it, all.");
  table.add("needs", needs, "What must hold of those rows too, or they are refused.");
  table.add("set", set, "Recipe keys, in place of the recipe's own.");
  table.add("default", defaults, "Recipe keys, where the recipe has none.");
  table.add("unset", unset, "Recipe keys to take out.");
  table.add("variables", variables, "Variables for every step.");
  table.add("time_limit", time_limit, "Where neither the recipe nor the cluster states one.");
  table.add("checkpoint", checkpoint, "The host path of the row's model.");
  table.add("model_entry", model_entry, "The key in the record's `models.entries` that is the row's model.");
  table.add("draft_method", draft_method, "The method under which the golden curve is looked for.");
  table.add("curve", curve, "The golden curve's file, without `.yaml`.");
  table.add("acceptance_length", acceptance_length, "In place of the golden curve's.", {.min = 1});
  table.add("unset_args_if_fixed", unset_args_if_fixed, "Arguments that a role loses if it gets a fixed length.");
}

MatchingRules matching_rules(const std::vector<Rule>& rules, const Facts& facts) {
  MatchingRules matching;
  for (const Rule& rule : rules) {
    if (rule.when.first_mismatch(facts).empty()) matching.push_back(&rule);
  }
  return matching;
}

void edit_recipe(yaml::Node& recipe, const Rule& rule) {
  for (const yaml::Node& value : rule.defaults.children) {
    if (yaml::Node* key = key_at(recipe, value.key); key && key->is_null()) key->assign(value);
  }
  for (const yaml::Node& value : rule.set.children) {
    if (yaml::Node* key = key_at(recipe, value.key)) key->assign(value);
  }
  for (const std::string& path : rule.unset) unset_key(recipe, path);
}

}  // namespace srtctl::matrix
