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

std::vector<std::string_view> option_candidates(const Command& command, const Words& before,
                                                const std::string& partial) {
  std::vector<std::string_view> candidates;
  for (const Option& option : command.options) {
    if (!option.value.empty() && has(split(option.names, ','), before.back())) return split_blanks(option.choices);
    if (option.is_positional()) {
      std::ranges::copy(split_blanks(option.choices), std::back_inserter(candidates));
    } else if (partial.starts_with('-')) {
      candidates.push_back(option.last_name());
    }
  }
  if (partial.starts_with('-')) candidates.emplace_back("--help");
  return candidates;
}

/// Returns the completions of the last of `words`. If there are none, the shell completes file names.
std::vector<std::string_view> completion_candidates(Words words) {
  const std::string partial = words.back();
  words.pop_back();
  std::vector<std::string_view> candidates;
  for (const Command& command : all_commands()) {
    const auto name = split(command.name, ' ');
    if (command.group == Group::internal ||
        !std::equal(name.begin(), name.begin() + std::min(std::ssize(name), std::ssize(words)), words.begin()))
      continue;
    if (words.size() >= name.size()) {
      candidates = option_candidates(command, words, partial);
    } else {
      add_once(candidates, name[words.size()]);
    }
  }
  std::erase_if(candidates, [&](std::string_view candidate) { return !candidate.starts_with(partial); });
  return candidates;
}

Result<int> run_complete(const Arguments& arguments) {
  for (const std::string_view word : completion_candidates(arguments.list("WORD"))) print(fmt::format("{}\n", word));
  return kSuccess;
}

Result<int> run_completion(const Arguments& arguments) {
  const std::string shell = arguments.text("SHELL");
  print(shell == "bash" ? kBashCompletion : (shell == "zsh" ? kZshCompletion : kFishCompletion));
  return kSuccess;
}

const Registration kCompleteCommand{{.name = "complete",
                                     .summary = "List what the last word could be completed to",
                                     .options = {required(many_option("WORD", "", "The command line so far"))},
                                     .run = run_complete}};

const Registration kCompletionCommand{
    {.name = "completion",
     .group = Group::setup,
     .summary = "Print the script that completes srtctl's commands in a shell",
     .examples = {"source <(srtctl completion bash)"},
     .options = {{.names = "SHELL", .help = "Which shell", .required = true, .choices = "bash zsh fish"}},
     .run = run_completion}};

}  // namespace
}  // namespace srtctl::cli
