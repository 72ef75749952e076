#include "srtctl/rows/row_acceptance.hpp"

#include "srtctl/inferencex/golden_curves.hpp"

namespace srtctl::rows {
namespace {

/// Returns nothing if the recipe has a fault. The compiler reports that fault later.
std::optional<recipe::Recipe> read_soundly(const yaml::Node& tree, const cluster::Cluster& cluster) {
  Diagnostics findings;
  recipe::Recipe read = recipe::read_recipe(tree, cluster, findings);
  return findings.has_errors() ? std::nullopt : std::optional(std::move(read));
}

/// Each role that gets the length loses the `unwanted` arguments.
Result<> fix_in_drafting_roles(yaml::Node& tree, const recipe::Recipe& read, double length,
                               const Words& unwanted = {}) {
  const std::string& engine = read.engine_of(inferencex::generating_role(read)).type;
  bool is_fixed = false;
  for (const recipe::Role* role : read.roles.active()) {
    // A prefill role with another engine, such as vLLM before TileRT, verifies its drafts as the recipe says.
    if (!inferencex::draft_of(read, *role) || read.engine_of(*role).type != engine) continue;
    if (!inferencex::fix_acceptance(tree, read, *role, length)) continue;
    is_fixed = true;
    for (const std::string& flag : unwanted)
      inferencex::set_argument(inferencex::arguments_in(tree, engine, role->name), flag, {});
  }
  if (!is_fixed) return fail("no role of its recipe drafts tokens with an engine that can fix the length");
  return {};
}

Result<> fix_from_settings(yaml::Node& tree, const recipe::Recipe& read, const matrix::Row& row) {
  const auto length = parse_number(row.settings().get("SYNTHETIC_ACCEPTANCE_LENGTH"));
  if (!(length >= 1) || !std::isfinite(*length)) return fail("SYNTHETIC_ACCEPTANCE_LENGTH must be a number from 1 up");
  const std::string& framework = row["framework"].text();
  if (!is_one_of(framework, {"dynamo-vllm", "dynamo-sglang"}))
    return fail("SYNTHETIC_ACCEPTANCE is for `dynamo-vllm` and `dynamo-sglang`, not `{}`", framework);
  if (read.main_engine().type != "sglang") return fix_in_drafting_roles(tree, read, *length);
  if (inferencex::find_forced_acceptance(tree)) return fail("its recipe has a length of its own");
  // InferenceX gives the variables to a role that does not draft too, where they do nothing.
  for (const recipe::Role* role : read.roles.active()) {
    if (!role->env.empty()) inferencex::fix_acceptance(tree, read, *role, *length);
  }
  return fix_in_drafting_roles(tree, read, *length);
}

Result<> fix_from_curves(yaml::Node& tree, const recipe::Recipe& read, const Setting& setting,
                         const TextMap& variables) {
  auto draft = inferencex::draft_of(read, inferencex::generating_role(read));
  // A curve holds for a fixed draft length, so InferenceX lets an adaptive draft run as it is.
  if (!draft || draft->is_adaptive) return {};
  matrix::Facts facts = setting.facts(tree);
  facts["method"] = {draft->method};
  const auto rules = matching_rules(setting.project().layout.rules, facts);
  if (std::string method = last_given(rules, &matrix::Rule::draft_method); !method.empty())
    draft->method = std::move(method);
  auto length = last_given(rules, &matrix::Rule::acceptance_length);
  if (!length) {
    length = TRY(inferencex::golden_length(setting.project(),
                                           {setting.row["model-prefix"].text(), *draft, variables.get("THINKING_MODE"),
                                            last_given(rules, &matrix::Rule::curve)}));
  }
  Words unwanted;
  for (const matrix::Rule* rule : rules) append(unwanted, rule->unset_args_if_fixed);
  return fix_in_drafting_roles(tree, read, *length, unwanted);
}

}  // namespace

Result<> settle_acceptance(yaml::Node& tree, const Setting& setting, const cluster::Cluster& cluster,
                           const TextMap& variables) {
  const matrix::Row& row = setting.row;
  const bool is_later = setting.matrix.is_later_format;
  if (is_later || row.is_on("eval-only")) inferencex::drop_forced_acceptance(tree, is_later ? "block" : "");
  const bool is_due = is_later ? row.is_agentic() && !is_one_of(row["spec-decoding"].text(), {"", "none"})
                               : to_lower(row.settings().get("SYNTHETIC_ACCEPTANCE")) == "true";
  const auto read = is_due && !row.is_on("eval-only") ? read_soundly(tree, cluster) : std::nullopt;
  if (!read) return {};
  return is_later ? fix_from_curves(tree, *read, setting, variables) : fix_from_settings(tree, *read, row);
}

}  // namespace srtctl::rows
