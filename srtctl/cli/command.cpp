#include "srtctl/cli/command.hpp"

namespace srtctl::cli {
namespace {

std::vector<Command>& registered_commands() {
  static std::vector<Command> commands;
  return commands;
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

Result<> Arguments::refuse(Literals names, fmt::format_string<const std::string_view&> message) const {
  for (const std::string_view name : names) {
    if (has(name)) return fail(message, name).as_usage();
  }
  return {};
}

Registration::Registration(Command command) { registered_commands().push_back(std::move(command)); }

const std::vector<Command>& all_commands() {
  // Sort only once, because callers keep pointers to the commands.
  [[maybe_unused]] static const auto kSorted = std::ranges::sort(
      registered_commands(), {}, [](const Command& command) { return std::tie(command.group, command.name); });
  return registered_commands();
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists) {
  std::vector<Option> options;
  for (const std::vector<Option>& list : lists) append(options, list);
  return options;
}

void print_json(const Json& value) { print(dump_json(value) + "\n"); }

void print_outcome(const Arguments& arguments, const Json& json, std::string_view text) {
  arguments.has("--json") ? print_json(json) : print(text);
}

void print_error(const Error& error) {
  const bool colour = uses_colour(stderr);
  print(fmt::format("{} {}\n", styled("error:", Style::red, colour), error.message), stderr);
  if (!error.help.empty()) print(fmt::format("{} {}\n", styled("help:", Style::cyan, colour), error.help), stderr);
}

}  // namespace srtctl::cli
