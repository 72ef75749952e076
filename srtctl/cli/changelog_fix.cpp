#include "srtctl/cli/changelog_input.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_changelog_fix(const Arguments& arguments) {
  const matrix::Project project = TRY(open_project(arguments));
  const Path file = changelog_file(arguments, project);
  const Source base = TRY(changelog_of_base(arguments, project));
  const std::string text = TRY(read_file(file, yaml::kMaxBytes));

  Diagnostics faults;
  const Result<std::string> tidied = with_additions_tidied(changelog::read_changelog({file, base.text}), text, faults);
  if (tidied == text) {
    print(fmt::format("{} needs no change.\n", file));
    return kSuccess;
  }
  TRY(write_changelog(file, tidied, faults));
  print(fmt::format("{} now has the base's text, and then the new entries.\n", file));
  return kSuccess;
}

const Registration kChangelogFixCommand{
    {.name = "changelog fix",
     .group = Group::matrix,
     .summary = "Move the new changelog entries to the end, and mend blank lines and line ends",
     .examples = {"srtctl changelog fix --base origin/main"},
     .options = {kBaseRefOption, kChangelogFileOption},
     .run = run_changelog_fix}};

}  // namespace
}  // namespace srtctl::cli
