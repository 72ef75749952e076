#include "srtctl/process/git.hpp"

#include "srtctl/process/run.hpp"

namespace srtctl::process::git {
namespace {

Command git_command(const Words& arguments, std::string input = "") {
  Command command{.argv = {"git"}, .input = std::move(input)};
  append(command.argv, arguments);
  return command;
}

/// Runs a git command whose exit status is an answer. Only a status above `highest_answer` is an error.
Result<Output> run_for_status(const Words& arguments, int highest_answer) {
  Output output = TRY(run(git_command(arguments)));
  if (output.exit.code > highest_answer) return fail("git {}: {}", arguments[0], trim(output.err));
  return output;
}

std::string how_to_fetch(const std::string& ref) {
  const std::string branch = ref.starts_with("origin/") ? ref.substr(ref.find('/') + 1) : ref;
  const bool is_shallow = ask({"rev-parse", "--is-shallow-repository"}) == "true";
  if (!is_shallow) return fmt::format("check the name, or fetch it: `git fetch origin {}`", branch);
  return fmt::format(
      "this clone is shallow. Fetch the rest with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'` "
      "and name origin/{}; in GitHub Actions, give actions/checkout `fetch-depth: 0`",
      branch);
}

}  // namespace

Result<std::string> ask(const Words& arguments) {
  std::string answer = TRY(output_of(git_command(arguments)));
  if (answer.ends_with('\n')) answer.pop_back();
  return answer;
}

Result<std::string> commit_of(const std::string& ref) {
  const Output found =
      TRY(run_for_status({"rev-parse", "--verify", "--quiet", "--end-of-options", ref + "^{commit}"}, 1));
  if (!found.exit.ok()) return fail("git has no commit `{}`", printable(ref)).help(how_to_fetch(printable(ref)));
  return std::string(trim(found.out));
}

Result<std::optional<std::string>> merge_base(const std::string& base, const std::string& head) {
  const auto found = run_for_status({"merge-base", "--end-of-options", base, head}, 1);
  if (found) return found->exit.ok() ? std::optional<std::string>(trim(found->out)) : std::nullopt;
  TRY(commit_of(base));
  TRY(commit_of(head));
  return fail(found.error());
}

std::string blob_name(std::string_view revision, const Path& path) {
  return fmt::format("{}:./{}", revision, path.is_absolute() ? path.lexically_relative(absolute_path(".")) : path);
}

Result<std::vector<std::optional<std::string>>> read_blobs(const Words& names) {
  std::vector<std::optional<std::string>> blobs(names.size());
  if (names.empty()) return blobs;
  if (contains(join(names, ""), "\n")) return fail("git cannot be asked for a name with a line break");
  const std::string stream = TRY(output_of(
      git_command({"cat-file", "--batch=%(objecttype) %(objectsize)", "--follow-symlinks"}, join(names, "\n") + "\n")));
  std::string_view rest = stream;
  for (std::optional<std::string>& blob : blobs) {
    const std::string_view header = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(header.size() + 1, rest.size()));
    const auto size = parse_integer(header.substr(header.rfind(' ') + 1));
    if (!size) continue;
    if (header.starts_with("blob ")) blob = rest.substr(0, *size);
    rest.remove_prefix(std::min<std::size_t>(*size + 1, rest.size()));
  }
  return blobs;
}

Result<std::set<Path>> changed_since(const std::string& commit) {
  const Path here = "/" + TRY(ask({"rev-parse", "--show-prefix"})) + ".";
  const std::string names = TRY(ask({"diff", "--name-only", "--no-renames", "--no-relative", "-z", commit, "--"})) +
                            TRY(ask({"ls-files", "--others", "--exclude-standard", "--full-name", "-z"}));
  std::set<Path> changed;
  for (const std::string_view name : split(names, '\0')) {
    if (!name.empty()) changed.insert((Path("/") / name).lexically_relative(here.lexically_normal()));
  }
  return changed;
}

Result<std::string> diff(std::string_view before, std::string_view after) {
  const TemporaryFolder folder = TRY(TemporaryFolder::create());
  TRY(create_file(folder.path() / "a", before));
  TRY(create_file(folder.path() / "b", after));
  return TRY(run_for_status({"diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "-U3",
                             "--diff-algorithm=myers", "--indent-heuristic", folder.path() / "a", folder.path() / "b"},
                            1))
      .out;
}

Result<> merge_file(const Path& base, const Path& ours, const Path& theirs) {
  constexpr int kMostConflicts = 127;
  TRY(run_for_status({"merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--", ours, base, theirs},
                     kMostConflicts));
  return {};
}

bool is_rebasing() {
  const auto folder = ask({"rev-parse", "--git-dir"});
  return folder && (is_folder(Path(*folder) / "rebase-merge") || is_folder(Path(*folder) / "rebase-apply"));
}

}  // namespace srtctl::process::git
