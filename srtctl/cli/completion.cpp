// The shells' completion scripts only ask the program for candidates, so they are never out of date.

#include "srtctl/cli/help.hpp"

namespace srtctl::cli {
namespace {

constexpr std::string_view kBashCompletion = R"sh(_srtctl() {
  mapfile -t COMPREPLY < <("$1" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _srtctl srtctl
)sh";

constexpr std::string_view kZshCompletion = R"sh(#compdef srtctl
local -a candidates=(${(f)"$($words[1] complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#candidates )); then compadd -a candidates; else _files; fi
)sh";

constexpr std::string_view kFishCompletion = R"sh(function __srtctl_complete
    set -l words (commandline -opc) "$(commandline -ct)"
    string collect -- ($words[1] complete -- $words[2..] 2>/dev/null); or __fish_complete_path $words[-1]
end
complete -c srtctl -f -a '(__srtctl_complete)'
)sh";

Words option_candidates(const Command& command, const Words& before, const std::string& partial) {
  Words candidates;
  for (const Option& option : command.options) {
    const auto names = split(option.names, ',');
    if (!option.value.empty() && has(names, before.back())) return option.choices;
    if (is_positional(option)) {
      append(candidates, option.choices);
    } else if (partial.starts_with('-')) {
      candidates.emplace_back(names.back());
    }
  }
  if (partial.starts_with('-')) candidates.emplace_back("--help");
  return candidates;
}

/// Returns the completions of the last of `words`. If there are none, the shell completes file names.
Words completion_candidates(Words words) {
  const std::string partial = words.back();
  words.pop_back();
  Words candidates;
  for (const Command& command : all_commands()) {
    const auto name = split(command.name, ' ');
    if (command.group == Group::internal ||
        !std::equal(name.begin(), name.begin() + std::min(std::ssize(name), std::ssize(words)), words.begin()))
      continue;
    if (words.size() >= name.size()) {
      candidates = option_candidates(command, words, partial);
    } else if (!has(candidates, name[words.size()])) {
      candidates.emplace_back(name[words.size()]);
    }
  }
  std::erase_if(candidates, [&](const std::string& candidate) { return !candidate.starts_with(partial); });
  return candidates;
}

Result<int> run_complete(const Arguments& arguments) {
  for (const std::string& candidate : completion_candidates(arguments.list("WORD"))) print(candidate + "\n");
  return kSuccess;
}

Result<int> run_completion(const Arguments& arguments) {
  const std::string shell = arguments.text("SHELL");
  print(shell == "bash" ? kBashCompletion : (shell == "zsh" ? kZshCompletion : kFishCompletion));
  return kSuccess;
}

Command complete_command() {
  return {.name = "complete",
          .summary = "List what the last word could be completed to",
          .options = {{.names = "WORD", .help = "The command line so far", .required = true, .arity = Arity::many}},
          .run = run_complete};
}

Command completion_command() {
  return {.name = "completion",
          .group = Group::setup,
          .summary = "Print the script that completes srtctl's commands in a shell",
          .examples = {"source <(srtctl completion bash)"},
          .options = {{.names = "SHELL", .help = "Which shell", .required = true, .choices = {"bash", "zsh", "fish"}}},
          .run = run_completion};
}

const Registration kCompleteCommand{complete_command};
const Registration kCompletionCommand{completion_command};

}  // namespace
}  // namespace srtctl::cli
