// Finds the command that the user named, and reads its flags with CLI11.

#include <CLI/CLI.hpp>
#include <cmath>

#include "srtctl/base/version.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/cli/help.hpp"

namespace srtctl::cli {
namespace {

Result<> check_value(const Option& option, const std::string& value) {
  const auto refuse = [&](std::string_view wanted) {
    return fail("{} takes {}, not `{}`", option.last_name(), wanted, printable(value));
  };
  if (option.type == ValueType::integer && !parse_integer(value)) return refuse("a whole number");
  if (option.type == ValueType::number && std::isnan(parse_number(value).value_or(NAN))) return refuse("a number");
  if (!option.choices.empty() && !has(split(option.choices, ' '), value))
    return refuse("one of " + replace_all(option.choices, " ", ", "));
  return {};
}

Failure unexpected_word(const Command& command, const std::string& word) {
  std::vector<std::string_view> flags;
  for (const Option& option : command.options) {
    if (!option.is_positional()) flags.push_back(option.last_name());
  }
  const bool is_flag = word.starts_with('-');
  if (!is_flag && has(flags, "--file"))
    return fail("`{}` does not expect `{}`", command.name, printable(word)).help("name a recipe with -f");
  const auto meant = is_flag ? closest_match(split(word, '=').front(), flags) : std::nullopt;
  return fail("`{}` {} `{}`", command.name, is_flag ? "has no option" : "does not expect", printable(word))
      .help(meant ? fmt::format("did you mean `{}`?", *meant) : "");
}

void declare(CLI::App& parser, const Option& option, std::map<std::string, Words, std::less<>>& values) {
  const std::string name(option.last_name());
  if (option.value.empty() && !option.is_positional()) {
    parser.add_flag_callback(std::string(option.names), [&values, name] { values[name]; });
    return;
  }
  CLI::Option* declared =
      parser.add_option(std::string(option.names), [&values, &option, name](const CLI::results_t& given) {
        if (option.arity != Arity::repeated) values[name].clear();
        append(values[name], given);
        return true;
      });
  declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (option.arity == Arity::many) declared->expected(1, -1)->allow_extra_args();
  if (!option.is_positional()) declared->trigger_on_parse();
}

Result<Arguments> read_arguments(const Command& command, Words words) {
  std::map<std::string, Words, std::less<>> values;
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const Option& option : command.options) declare(parser, option, values);
  try {
    std::ranges::reverse(words);
    parser.parse(words);
  } catch (const CLI::ParseError& error) {
    return fail("{}", error.what());
  }
  for (const std::string& word : parser.remaining()) {
    if (word != "--") return unexpected_word(command, word);
  }
  for (const Option& option : command.options) {
    const std::string name(option.last_name());
    if (!values.contains(name) && option.required) return fail("`{}` needs {}", command.name, spelling_of(option));
    if (!values.contains(name) && !option.fallback.empty()) values[name].emplace_back(option.fallback);
    if (!values.contains(name)) continue;
    for (const std::string& value : values[name]) TRY(check_value(option, value));
  }
  return Arguments(std::move(values));
}

bool asks_for_help(const Words& words) {
  return std::any_of(words.begin(), std::ranges::find(words, "--"),
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

Result<int> run_command(const Command& command, const Words& words) {
  if (asks_for_help(words)) {
    print(help_for(command));
    return kSuccess;
  }
  const auto arguments = read_arguments(command, words);
  if (arguments) return command.run(*arguments);
  Error error = arguments.error();
  if (error.help.empty()) error.help = fmt::format("usage: {}", usage_of(command));
  return fail(error).as_usage();
}

/// Finds the command that the user means by its second word alone, or by srt-slurm's name for it.
std::optional<std::string> command_also_called(const std::vector<Command>& commands, const std::string& word) {
  const TextMap other_names{
      {"monitor", "status"}, {"diff", "compare"}, {"check", "validate"}, {"submit", "apply"}, {"version", "--version"}};
  if (other_names.contains(word)) return other_names.get(word);
  const Command* found = find_where(commands, [&](const Command& known) { return known.name.ends_with(" " + word); });
  return found ? std::optional(found->name) : std::nullopt;
}

/// Handles a word that names no command. It lists the commands that start with that word, or suggests a command.
Result<int> explain_commands(std::vector<Command> commands, const Words& words) {
  std::erase_if(commands, [](const Command& command) { return command.group == Group::internal; });
  std::vector<Command> family;
  std::vector<std::string_view> first_words;
  std::vector<std::string_view> family_names;
  for (const Command& command : commands) {
    first_words.push_back(split(command.name, ' ').front());
    if (words.empty() || first_words.back() != words[0]) continue;
    family.push_back(command);
    family_names.push_back(command.name);
  }
  const std::size_t named = family.empty() ? 0 : 1;
  if (words.size() == named || asks_for_help({words[named]})) {
    print(overview_of(family.empty() ? commands : family), words.size() == named ? stderr : stdout);
    return words.size() == named ? kBadUsage : kSuccess;
  }
  const std::string typed = family.empty() ? words[0] : words[0] + " " + words[1];
  auto meant = family.empty() ? command_also_called(commands, typed) : std::nullopt;
  if (!meant) meant = closest_match(typed, family.empty() ? first_words : family_names);
  return fail("there is no command `{}`", printable(typed))
      .help(meant ? fmt::format("did you mean `{}`?", *meant) : "`srtctl --help` lists the commands")
      .as_usage();
}

Result<int> dispatch(Words words) {
  if (words == Words{"--version"}) {
    print(fmt::format("srtctl {} (commit {})\n", version(), build_commit().empty() ? "unknown" : build_commit()));
    return kSuccess;
  }
  if (!words.empty() && words[0] == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  const std::vector<Command>& commands = all_commands();
  for (const std::ptrdiff_t length : {2, 1}) {
    if (std::ssize(words) < length) continue;
    const std::string name = join({words.begin(), words.begin() + length}, " ");
    const Command* command = find_by(commands, name, &Command::name);
    if (command) return run_command(*command, {words.begin() + length, words.end()});
  }
  return explain_commands(commands, words);
}

}  // namespace

int run_program(const Words& words) {
  Result<int> status;
  try {
    status = dispatch(words);
  } catch (const std::exception& error) {
    status = tl::unexpected<Error>({.message = error.what()});
  }
  if (output_was_lost()) status = tl::unexpected<Error>({.message = "standard output could not be written in full"});
  if (status) return *status;
  print_error(status.error());
  return status.error().usage ? kBadUsage : kFailure;
}

}  // namespace srtctl::cli
