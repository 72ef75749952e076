#include "srtctl/changelog/checkout.hpp"
#include "srtctl/changelog/driver.hpp"
#include "srtctl/cli/changelog_input.hpp"
#include "srtctl/cli/recipe_input.hpp"

namespace srtctl::cli {
namespace {

Result<> merge_as_driver(const Arguments& arguments) {
  const Words files = arguments.list("--driver");
  if (files.size() != 3) return fail("--driver takes three files: BASE OURS THEIRS").as_usage();
  // In the middle of a merge the project file may itself be in conflict.
  Diagnostics ignored;
  const changelog::Links links = TRY(given_links(arguments, changelog::project_on_disk(ignored)));
  const bool ours_is_main =
      arguments.has("--upstream") ? arguments.text("--upstream") == "ours" : changelog::ours_is_upstream();
  Diagnostics faults;
  Result<> merged = changelog::run_driver({files[0], files[1], files[2]}, ours_is_main, links, faults);
  print_findings(faults);
  return merged;
}

Result<> merge_index_stages(const Arguments& arguments, const matrix::Project& project) {
  if (!arguments.has("--pr-number"))
    return fail("`changelog merge` needs --pr-number N, --driver or --install").as_usage();
  changelog::Links links = TRY(given_links(arguments, project));
  const Path file = changelog_file(arguments, project);
  const auto stages = TRY(changelog::read_revisions({":1", ":2", ":3"}, {file}));
  if (!stages[0] || !stages[1] || !stages[2])
    return fail("{} is not in conflict", file).help("run this on the branch, after `git merge main` has stopped");
  const auto branch = changelog::Change::read(*stages[0], *stages[1]);
  const changelog::File main = changelog::read_changelog({"main:" + file.native(), stages[2]->text});
  links.repo = TRY(require_repo(links.repo, branch.base));
  Diagnostics faults;
  const Result<std::string> merged = merge_into(main, branch, links, changelog::Strictness::exact, faults);
  TRY(write_changelog(file, merged, faults));
  print(fmt::format("Merged; now `git add {}`\n", file));
  return {};
}

Result<int> run_changelog_merge(const Arguments& arguments) {
  if (arguments.has("--driver")) {
    TRY(merge_as_driver(arguments));
  } else if (arguments.has("--install")) {
    const Path attributes = TRY(changelog::install_driver(changelog_file(arguments, TRY(open_project(arguments)))));
    print(fmt::format("This clone now merges the changelog with srtctl. Commit {} if it has changed.\n", attributes));
  } else {
    TRY(merge_index_stages(arguments, TRY(open_project(arguments))));
  }
  return kSuccess;
}

const Registration kChangelogMergeCommand{
    {.name = "changelog merge",
     .group = Group::matrix,
     .summary = "Resolve a conflict in the changelog, or have git do so from now on",
     .examples = {"srtctl changelog merge --install", "srtctl changelog merge --pr-number 12"},
     .options = {{.names = "--install", .help = "Install the merge driver in this clone"},
                 many_option("--driver", "FILE", "Act as git's merge driver on BASE OURS THEIRS"),
                 choice_option("--upstream", "SIDE", "With --driver, which side is the main branch", "ours theirs"),
                 kPrNumberOption,
                 kRepoOption,
                 kChangelogFileOption},
     .run = run_changelog_merge}};

}  // namespace
}  // namespace srtctl::cli
