#pragma once

// cli/ has one file for each command. A command reads its flags, calls the folders below, and prints; it holds no logic
// that another command could need. Each command is defined as data, with the types in this header. Its parser, its
// help, its shell completion and its part of the manual page all come from that one definition.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/json.hpp"
#include "srtctl/base/result.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::cli {

enum class Arity {
  one,       // If the option is given again, its last value counts.
  repeated,  // Each use gives one value, and all values count.
  many,  // Takes all values up to the next flag, and the last use counts. A positional takes all values that are left.
};

enum class ValueType { text, integer, number };

struct Option {
  std::string_view names;  // "-f,--file", or a name without dashes for a positional.
  std::string_view value;  // What help calls the value: "FILE". Empty for a switch or a positional.
  std::string_view help;
  bool required = false;
  Arity arity = Arity::one;
  ValueType type = ValueType::text;
  std::string_view choices;   // Separated by spaces.
  std::string_view fallback;  // The default, if it has one.

  /// The last name identifies the option.
  std::string_view last_name() const { return split(names, ',').back(); }
  bool is_positional() const { return !names.starts_with('-'); }
};

/// The arguments that the user gave, already checked against the options. An option is looked up by its last name:
/// "--file", "PATH".
class Arguments {
 public:
  explicit Arguments(std::map<std::string, Words, std::less<>> values) : values_(std::move(values)) {}

  bool has(std::string_view name) const { return values_.contains(name); }
  /// A copy in which `name` has this value.
  Arguments with(const std::string& name, const std::string& value) const {
    Arguments copy = *this;
    copy.values_[name] = {value};
    return copy;
  }
  /// Empty if it was not given and has no default.
  std::string text(std::string_view name) const;
  Words list(std::string_view name) const;
  std::optional<std::int64_t> integer(std::string_view name) const { return parse_integer(text(name)); }
  std::optional<double> number(std::string_view name) const { return parse_number(text(name)); }
  /// Fails as bad usage if one of `names` was given. That name fills the `{}` in `message`.
  Result<> refuse(Literals names, fmt::format_string<const std::string_view&> message) const;

 private:
  std::map<std::string, Words, std::less<>> values_;
};

/// The headings in the list of commands. `internal` commands are started only by srtctl itself, and are not listed.
enum class Group { recipes, jobs, results, measuring, matrix, setup, internal };

constexpr int kSuccess = 0;
constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

struct Command {
  std::string name;  // One or two words: "plan", "bundle verify".
  Group group = Group::internal;
  std::string summary;  // One line, without a full stop.
  std::string details;
  Words examples;
  std::vector<Option> options;
  /// Runs the command, and returns its exit status. An error is printed, and gives the status kFailure or kBadUsage.
  Result<int> (*run)(const Arguments&) = nullptr;
};

/// A command's file adds it to the program with `const Registration kPlanCommand{{.name = "plan", ...}};`.
struct Registration {
  explicit Registration(Command command);
};

/// In order of group, then name.
const std::vector<Command>& all_commands();

/// Several lists of options as one.
std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists);

constexpr Option required(Option option) {
  option.required = true;
  return option;
}
constexpr Option many_option(std::string_view names, std::string_view value, std::string_view help,
                             std::string_view choices = "") {
  return {.names = names, .value = value, .help = help, .arity = Arity::many, .choices = choices};
}
constexpr Option repeated_option(std::string_view names, std::string_view value, std::string_view help) {
  return {.names = names, .value = value, .help = help, .arity = Arity::repeated};
}
constexpr Option integer_option(std::string_view names, std::string_view help, std::string_view fallback = "") {
  return {.names = names, .value = "N", .help = help, .type = ValueType::integer, .fallback = fallback};
}
constexpr Option number_option(std::string_view names, std::string_view value, std::string_view help,
                               std::string_view fallback = "") {
  return {.names = names, .value = value, .help = help, .type = ValueType::number, .fallback = fallback};
}
constexpr Option choice_option(std::string_view names, std::string_view value, std::string_view help,
                               std::string_view choices, std::string_view fallback = "") {
  return {.names = names, .value = value, .help = help, .choices = choices, .fallback = fallback};
}

constexpr Option kJsonOption{.names = "--json", .help = "Print JSON"};

/// One line of JSON on standard output.
void print_json(const Json& value);
/// Prints `json` if `--json` was given, and otherwise `text`.
void print_outcome(const Arguments& arguments, const Json& json, std::string_view text);
/// `error: ...` and `help: ...` on standard error.
void print_error(const Error& error);

/// `warning: ...` on standard error.
template <class... Args>
void print_warning(fmt::format_string<Args...> format, Args&&... args) {
  print(fmt::format("{} {}\n", styled("warning:", Style::yellow, uses_colour(stderr)),
                    printable(fmt::format(format, std::forward<Args>(args)...))),
        stderr);
}

/// Runs the command that the program's arguments name. Returns the exit status.
int run_program(const Words& words);

}  // namespace srtctl::cli
