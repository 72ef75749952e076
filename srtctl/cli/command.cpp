#include "srtctl/cli/command.hpp"

namespace srtctl::cli {
namespace {

std::vector<Command (*)()>& definitions() {
  static std::vector<Command (*)()> registered;
  return registered;
}

}  // namespace

std::string Arguments::text(std::string_view name) const {
  const Words values = list(name);
  return values.empty() ? "" : values.back();
}

Words Arguments::list(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? Words{} : found->second;
}

Registration::Registration(Command (*define)()) { definitions().push_back(define); }

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  for (const auto define : definitions()) commands.push_back(define());
  std::ranges::sort(commands, {}, [](const Command& command) { return std::tie(command.group, command.name); });
  return commands;
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> options;
  for (const std::vector<Option>& list : lists) options.insert(options.end(), list.begin(), list.end());
  return options;
}

Option required(Option option) {
  option.required = true;
  return option;
}

Option many_option(std::string name, std::string value, std::string help, Words choices) {
  return {.names = std::move(name),
          .value = std::move(value),
          .help = std::move(help),
          .arity = Arity::many,
          .choices = std::move(choices)};
}

Option integer_option(std::string name, std::string help, std::string fallback) {
  return {.names = std::move(name),
          .value = "N",
          .help = std::move(help),
          .type = ValueType::integer,
          .fallback = std::move(fallback)};
}

void print_json(const Json& value) { print(dump_json(value) + "\n"); }

void print_error(const Error& error) {
  const bool colour = uses_colour(stderr);
  print(fmt::format("{} {}\n", styled("error:", Style::red, colour), error.message), stderr);
  if (!error.help.empty()) print(fmt::format("{} {}\n", styled("help:", Style::cyan, colour), error.help), stderr);
}

}  // namespace srtctl::cli
