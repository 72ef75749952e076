#pragma once

// What the commands that read the changelog share.

#include "srtctl/changelog/additions.hpp"
#include "srtctl/changelog/planning.hpp"
#include "srtctl/changelog/rewrite.hpp"
#include "srtctl/cli/matrix_input.hpp"

namespace srtctl::cli {

constexpr Option kChangelogFileOption{
    .names = "--changelog-file", .value = "FILE", .help = "The changelog. The default is the project's"};
constexpr Option kBaseRefOption{
    .names = "--base,--base-ref", .value = "REF", .help = "The branch that the change will join", .required = true};
constexpr Option kPrNumberOption = integer_option("--pr-number", "The number of the pull request");
constexpr Option kRepoOption{
    .names = "--repo", .value = "OWNER/NAME", .help = "The repository that the entries' links point to"};
/// `--base-ref`, `--head-ref`, `--changelog-file` and the two eval flags, followed by a command's own.
std::vector<Option> planning_options(const std::vector<Option>& own);

/// The path of the changelog in the work tree.
Path changelog_file(const Arguments& arguments, const matrix::Project& project);

/// Reads `--pr-number`, and takes the repository from `--repo` or else from the project file. The repository may still
/// be unknown.
Result<changelog::Links> given_links(const Arguments& arguments, const matrix::Project& project);

/// The changelog at the commit where HEAD branched from `--base-ref`. Its text is empty if that commit has none.
Result<Source> changelog_of_base(const Arguments& arguments, const matrix::Project& project);

/// Two versions of the changelog: at the commit where `--head-ref` branched from `--base-ref`, and at `--head-ref`.
struct ChangelogVersions {
  std::string base_commit;
  Source base;
  Source head;
};
Result<ChangelogVersions> read_versions(const Arguments& arguments, const matrix::Project& project);

struct ChangelogPlan {
  changelog::Additions added;
  changelog::PlannedRows rows;
};
/// Plans the rows that the head's new entries ask to run.
Result<ChangelogPlan> plan_additions(const Arguments& arguments, const matrix::Matrix& matrix,
                                     const ChangelogVersions& versions);

/// Prints `faults`. If `text` is not an error, writes it over `file`.
Result<> write_changelog(const Path& file, const Result<std::string>& text, const Diagnostics& faults);

}  // namespace srtctl::cli
