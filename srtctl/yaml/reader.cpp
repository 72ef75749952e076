#include "srtctl/yaml/reader.hpp"

#include <cmath>
#include <limits>

namespace srtctl::yaml {
namespace {

std::optional<double> number_or_its_text(const Node& node) {
  const auto value = node.is_text() ? parse_number(trim(node.text)) : node.number();
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace

std::optional<bool> boolean_or_its_text(const Node& node) {
  const std::string word = to_lower(node.text);
  if (is_one_of(word, {"true", "yes", "on", "t", "y", "1"})) return true;
  if (is_one_of(word, {"false", "no", "off", "f", "n", "0"})) return false;
  return std::nullopt;
}

std::string written_key(const Node& member) {
  const std::string_view written = member.key_span.text();
  return written.empty() || contains("\"'", written.substr(0, 1)) ? member.key : std::string(written);
}

Diagnostic& warn_unused(Diagnostics& diagnostics, const Node& member, std::string_view reason) {
  return diagnostics.warning(member.place(), "unused-key", "`{}` has no effect{}{}", written_key(member),
                             reason.empty() ? "" : ": ", reason);
}

std::string Reader::subject() const {
  for (auto node = path_.rbegin(); node != path_.rend(); ++node) {
    if ((*node)->key.empty()) continue;
    return fmt::format("{}`{}`", node == path_.rbegin() ? "" : "an item of ", written_key(**node));
  }
  return std::string(document_);
}

Span Reader::place() const {
  const auto written = std::find_if(path_.rbegin(), path_.rend(), [](const Node* node) { return !!node->place(); });
  return written == path_.rend() ? Span{} : (*written)->place();
}

Diagnostic& Reader::error(Span span, std::string_view name, std::string message, std::string_view key) {
  damaged_.emplace_back(path_.size() > 1 ? path_[1]->key : key);
  return diagnostics_.add(Severity::error, span ? span : place(), name, std::move(message));
}

bool Reader::refuse(const Node& node, std::string_view wanted) {
  Diagnostic& finding =
      error(node.value_place(), "wrong-type", fmt::format("{} must be {}, not {}", subject(), wanted, describe(node)));
  if (node.span.text().starts_with('{') && node.is_map()) finding.help("quote a text that starts with `{`");
  return false;
}

bool Reader::read(const Node& node, std::string& out, const Rules& rules) {
  if (!node.is_scalar()) return refuse(node, "text");
  if (rules.required && trim(node.text).empty()) {
    error(node.value_place(), "bad-value", fmt::format("{} is empty", subject()));
    return false;
  }
  if (!rules.choices.empty() && !has_word(rules.choices, node.text)) {
    const std::string meant = did_you_mean(node.text, split(rules.choices, ' '));
    error(node.value_place(), "bad-value", fmt::format("{} cannot be `{}`", subject(), node.text))
        .help(meant.empty() ? "choose from " + replace_all(rules.choices, " ", ", ") : meant);
    return false;
  }
  out = node.text;
  return true;
}

bool Reader::read(const Node& node, bool& out, const Rules&) {
  const auto value = boolean_or_its_text(node);
  out = value.value_or(out);
  return value || refuse(node, "true or false");
}

bool Reader::read(const Node& node, int& out, const Rules& rules) {
  const auto value = number_or_its_text(node);
  if (!value || *value != std::trunc(*value)) return refuse(node, "a whole number");
  Rules limits = rules;
  limits.min = rules.min.value_or(std::numeric_limits<int>::min());
  limits.max = rules.max.value_or(std::numeric_limits<int>::max());
  if (!check_range(node, *value, limits)) return false;
  out = static_cast<int>(*value);
  return true;
}

bool Reader::read(const Node& node, double& out, const Rules& rules) {
  const auto value = number_or_its_text(node);
  if (!value) return refuse(node, "a number");
  if (!check_range(node, *value, rules)) return false;
  out = *value;
  return true;
}

bool Reader::read(const Node& node, Node& out, const Rules& rules) {
  if (!node.is_map() && !(rules.or_boolean && node.kind == Kind::boolean)) {
    return refuse(node, rules.or_boolean ? "true, false or a mapping" : "a mapping");
  }
  out = node;
  return true;
}

bool Reader::check_range(const Node& node, double value, const Rules& rules) {
  const std::string wanted = rules.positive && value <= 0      ? "above 0"
                             : rules.min && value < *rules.min ? fmt::format("at least {}", *rules.min)
                             : rules.max && value > *rules.max ? fmt::format("at most {}", *rules.max)
                                                               : "";
  if (wanted.empty()) return true;
  error(node.value_place(), "bad-value", fmt::format("{} must be {}, not {}", subject(), wanted, node.text));
  return false;
}

}  // namespace srtctl::yaml
