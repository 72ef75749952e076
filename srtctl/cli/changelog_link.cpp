#include "srtctl/cli/changelog_input.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_changelog_link(const Arguments& arguments) {
  const matrix::Project project = TRY(open_project(arguments));
  changelog::Links links = TRY(given_links(arguments, project));
  const Path file = changelog_file(arguments, project);
  const Source base = TRY(changelog_of_base(arguments, project));
  const std::string text = TRY(read_file(file, yaml::kMaxBytes));
  const auto change = changelog::Change::read(base, {file, text});
  links.repo = TRY(require_repo(links.repo, change.base));

  Diagnostics faults;
  const Result<std::string> linked = with_own_links(change, links, faults);
  if (linked == change.head.text()) {
    print("No new entry has a placeholder.\n");
    return kSuccess;
  }
  TRY(write_changelog(file, linked, faults));
  print(fmt::format("The new entries of {} link to {}\n", file, links.own()));
  return kSuccess;
}

const Registration kChangelogLinkCommand{
    {.name = "changelog link",
     .group = Group::matrix,
     .summary = "Put the pull request's link in place of the new entries' placeholders",
     .examples = {"srtctl changelog link --base-ref origin/main --pr-number 12"},
     .options = {kBaseRefOption, required(kPrNumberOption), kRepoOption, kChangelogFileOption},
     .run = run_changelog_link}};

}  // namespace
}  // namespace srtctl::cli
