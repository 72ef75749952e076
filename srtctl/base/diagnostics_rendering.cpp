#include "srtctl/base/diagnostics.hpp"
#include "srtctl/base/terminal.hpp"

namespace srtctl {
namespace {

constexpr std::size_t kMostVariantsNamed = 4;

std::string position_prefix(const Location& where) {
  if (where.file.empty()) return "";
  if (where.line == 0) return printable(where.file) + ": ";
  return fmt::format("{}:{}:{}: ", printable(where.file), where.line, where.column);
}

/// Renders the source line, with carets under the span.
std::string excerpt(const Location& where, Style style, bool colour) {
  if (where.line == 0) return "";
  const int indent = std::min(where.column - 1, kExcerptLead);
  return fmt::format("{:>5} | {}\n      | {}{}\n", where.line, printable(replace_all(where.line_text, "\t", " ")),
                     std::string(indent, ' '),
                     styled(std::string(std::min(where.width, kExcerptLength - indent), '^'), style, colour));
}

std::string github_data(std::string_view text) {
  return replace_all(replace_all(replace_all(text, "%", "%25"), "\r", "%0D"), "\n", "%0A");
}

std::string github_property(std::string_view text) {
  return replace_all(replace_all(github_data(text), ":", "%3A"), ",", "%2C");
}

Json::Object location_members(const Location& where) {
  return {{"file", where.file}, {"line", where.line}, {"column", where.column}, {"width", where.width}};
}

}  // namespace

std::string render_text(const Diagnostics& diagnostics, bool colour) {
  std::string out;
  for (const Diagnostic& item : diagnostics.items()) {
    const Style style = item.severity == Severity::error ? Style::red : Style::yellow;
    out += fmt::format("{}{}: {}\n", position_prefix(item.where),
                       styled(fmt::format("{}[{}]", name_of(item.severity), item.name), style, colour),
                       styled(printable(item.message), Style::bold, colour));
    out += excerpt(item.where, style, colour);
    if (item.other) {
      out += fmt::format("{}note: {}\n", position_prefix(*item.other), printable(item.other_label));
      out += excerpt(*item.other, Style::cyan, colour);
    }
    if (!item.variants.empty())
      out += fmt::format("note: in {}\n", printable(first_few(item.variants, kMostVariantsNamed)));
    if (!item.advice.empty())
      out += fmt::format("{}: {}\n", styled("help", Style::cyan, colour), printable(item.advice));
    out += '\n';
  }
  return out;
}

std::string render_github(const Diagnostics& diagnostics) {
  std::string out;
  for (const Diagnostic& item : diagnostics.items()) {
    std::string text = item.message;
    if (item.other) text += fmt::format("\n{}{}", position_prefix(*item.other), item.other_label);
    if (!item.variants.empty()) text += "\nin " + first_few(item.variants, kMostVariantsNamed);
    if (!item.advice.empty()) text += "\nhelp: " + item.advice;
    const Location& at = item.where;
    out += fmt::format("::{} file={}", name_of(item.severity), github_property(at.file));
    if (at.line > 0) out += fmt::format(",line={},col={},endColumn={}", at.line, at.column, at.column + at.width - 1);
    out += fmt::format(",title={}::{}\n", github_property(item.name), github_data(text));
  }
  return out;
}

Json to_json(const Diagnostics& diagnostics) {
  Json::Array list;
  for (const Diagnostic& item : diagnostics.items()) {
    Json::Object json{{"severity", name_of(item.severity)}, {"name", item.name}, {"message", item.message}};
    json.update(location_members(item.where));
    if (!item.advice.empty()) json["help"] = item.advice;
    if (item.other) {
      json["related"] = location_members(*item.other);
      json["related"].set("message", item.other_label);
    }
    if (!item.variants.empty()) json["variants"] = item.variants;
    list.emplace_back(std::move(json));
  }
  return list;
}

}  // namespace srtctl
