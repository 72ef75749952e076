#include "srtctl/changelog/entry.hpp"

#include "srtctl/matrix/checker.hpp"

namespace srtctl::changelog {
namespace {

bool is_switched_on(const yaml::Node& field) { return !field.is_null() && field.boolean() != false; }

/// A JSON string is also a YAML string. But JSON does not escape some characters that YAML refuses or reads as line
/// breaks.
std::string in_quotes(const std::string& text) {
  std::string out = replace_all(dump_json(text), "\x7f", "\\u007f");
  for (char last = '\x80'; last != '\xa0'; ++last)
    out = replace_all(out, std::string{'\xc2', last}, fmt::format("\\u{:04x}", static_cast<unsigned char>(last)));
  return replace_all(replace_all(out, "\u2028", "\\u2028"), "\u2029", "\\u2029");
}

std::string key_spelling(const std::string& key) {
  const bool needs_none = !key.empty() && std::isalpha(static_cast<unsigned char>(key[0])) &&
                          is_alphanumeric_or(key, "._*-") && yaml::make_plain(key).is_text();
  return needs_none ? key : in_quotes(key);
}

}  // namespace

bool check_entry(const yaml::Node& node, Diagnostics& diagnostics) {
  using enum matrix::Type;
  using enum matrix::Need;
  static const matrix::FieldTable table = {{"config-keys", texts, required},
                                           {"description", texts, required},
                                           {"pr-link", text, required},
                                           {"evals-only", boolean, defaulted},
                                           {"all-evals", boolean, defaulted},
                                           {"no-evals", boolean, defaulted},
                                           {"append-only", boolean, defaulted},
                                           {"eval-min-prefill-ep", count},
                                           {"scenario-type", texts, optional, "fixed-seq-len agentic-coding"}};
  matrix::Checker check(diagnostics, "changelog");
  if (!check.fields(node, "an entry", table)) return false;
  for (const std::string_view key : {"config-keys", "description", "scenario-type"}) {
    if (node[key].is_list() && node[key].children.empty()) check.error(node[key], "`{}` is empty", key);
  }
  for (const std::string_view without_evals : {"append-only", "no-evals"}) {
    for (const std::string_view key : {"evals-only", "all-evals", "eval-min-prefill-ep"}) {
      if (is_switched_on(node[without_evals]) && is_switched_on(node[key]))
        check.error(node[key], "`{}` does not go with `{}`, which runs no evals", key, without_evals);
    }
  }
  return check.passed();
}

Entry read_entry(const yaml::Node& node) {
  return {.config_keys = texts_of(node["config-keys"]),
          .description = texts_of(node["description"]),
          .pr_link = node["pr-link"].text,
          .scenarios = texts_of(node["scenario-type"]),
          .evals_only = is_switched_on(node["evals-only"]),
          .all_evals = is_switched_on(node["all-evals"]),
          .no_evals = is_switched_on(node["no-evals"]),
          .append_only = is_switched_on(node["append-only"]),
          .eval_min_prefill_ep = node["eval-min-prefill-ep"].integer(),
          .place = node["config-keys"].place()};
}

std::string format_entry(const Entry& entry) {
  std::string text = "- config-keys:\n";
  for (const std::string& key : entry.config_keys) text += "    - " + key_spelling(key) + "\n";
  if (!entry.scenarios.empty()) text += "  scenario-type:\n";
  for (const std::string& scenario : entry.scenarios) text += "    - " + key_spelling(scenario) + "\n";
  text += "  description:\n";
  for (const std::string& line : entry.description) text += "    - " + in_quotes(line) + "\n";
  text += "  pr-link: " + entry.pr_link + "\n";
  for (const auto& [name, is_on] : {std::pair{"evals-only", entry.evals_only},
                                    {"all-evals", entry.all_evals},
                                    {"no-evals", entry.no_evals},
                                    {"append-only", entry.append_only}}) {
    if (is_on) text += fmt::format("  {}: true\n", name);
  }
  return text;
}

Json to_json(const Entry& entry, bool is_later_format) {
  Json::Object fields{{"config-keys", entry.config_keys},
                      {"description", entry.description},
                      {"pr-link", entry.pr_link},
                      {"evals-only", entry.evals_only},
                      {"all-evals", entry.all_evals}};
  if (is_later_format) fields["no-evals"] = entry.no_evals;
  fields["append-only"] = entry.append_only;
  if (entry.eval_min_prefill_ep) fields["eval-min-prefill-ep"] = entry.eval_min_prefill_ep;
  if (!entry.scenarios.empty()) fields["scenario-type"] = entry.scenarios;
  return fields;
}

}  // namespace srtctl::changelog
