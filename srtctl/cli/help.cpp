#include "srtctl/cli/help.hpp"

namespace srtctl::cli {
namespace {

constexpr std::size_t kHelpWidth = 100;

/// Puts `text` after `label`, and wraps the text so that it stays to the right of `column`.
std::string hanging(std::string_view label, std::size_t column, std::string_view text) {
  std::string out;
  std::string line(label);
  if (!line.empty() && line.size() + 2 > column) out = std::exchange(line, {}) + "\n";
  for (const std::string_view word : split_blanks(text)) {
    if (line.size() > column && line.size() + 1 + word.size() > kHelpWidth) out += std::exchange(line, {}) + "\n";
    line.resize(line.size() > column ? line.size() + 1 : column, ' ');
    line += word;
  }
  return out + line + "\n";
}

std::string section(std::string_view title) { return "\n" + styled(title, Style::bold, uses_colour(stdout)) + "\n"; }

}  // namespace

std::string_view heading_of(Group group) {
  static constexpr std::string_view kHeadings[] = {
      "Recipes", "Jobs", "Results", "Measuring tools", "Matrix and changelog", "Set-up", "Internal"};
  return kHeadings[static_cast<int>(group)];
}

std::string spelling_of(const Option& option) {
  const std::string_view more = option.arity == Arity::many ? "..." : "";
  if (option.is_positional()) return fmt::format("{}{}", option.names, more);
  return replace_all(option.names, ",", ", ") + (option.value.empty() ? "" : fmt::format(" {}{}", option.value, more));
}

std::string description_of(const Option& option) {
  std::string text(option.help);
  if (!option.choices.empty()) text += fmt::format(" ({})", replace_all(option.choices, " ", ", "));
  if (!option.fallback.empty()) text += fmt::format(" [default: {}]", option.fallback);
  return text;
}

std::string usage_of(const Command& command) {
  std::string flags;
  std::string positionals;
  for (const Option& option : command.options) {
    if (option.is_positional()) {
      positionals += option.required ? " " + spelling_of(option) : " [" + spelling_of(option) + "]";
    } else if (option.required) {
      const std::string_view name = option.names.starts_with("--") ? option.last_name() : split(option.names, ',')[0];
      flags += fmt::format(" {} {}", name, option.value);
    }
  }
  return fmt::format("srtctl {}{} [OPTIONS]{}", command.name, flags, positionals);
}

std::string help_for(const Command& command) {
  std::string out = command.summary + "\n";
  if (!command.details.empty()) out += "\n" + hanging("", 0, command.details);
  out += section("Usage") + "  " + usage_of(command) + "\n";
  if (!command.options.empty()) out += section("Options");
  for (const Option& option : command.options) out += hanging("  " + spelling_of(option), 30, description_of(option));
  if (!command.examples.empty()) out += section("Examples");
  for (const std::string& example : command.examples) out += "  " + example + "\n";
  return out;
}

std::string overview_of(const std::vector<Command>& commands) {
  std::string out = "srtctl runs multi-node LLM inference benchmarks on Slurm.\n";
  out += section("Usage") + "  srtctl COMMAND [OPTIONS]\n  srtctl COMMAND --help\n  srtctl --version\n";
  std::optional<Group> group;
  for (const Command& command : commands) {
    if (command.group == Group::internal) continue;
    if (std::exchange(group, command.group) != command.group) out += section(heading_of(command.group));
    out += hanging("  " + command.name, 23, command.summary);
  }
  return out;
}

}  // namespace srtctl::cli
