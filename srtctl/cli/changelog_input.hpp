#pragma once

// What the commands that read the changelog share.

#include "srtctl/changelog/planning.hpp"
#include "srtctl/changelog/rewrite.hpp"
#include "srtctl/cli/matrix_input.hpp"

namespace srtctl::cli {

Option changelog_file_option();
Option base_ref_option();
Option pr_number_option(bool required = false);
Option repo_option();
/// `--base-ref`, `--head-ref`, `--changelog-file` and the two eval flags, followed by a command's own.
std::vector<Option> planning_options(const std::vector<Option>& own);

/// The changelog in the work tree.
Path changelog_file(const Arguments& arguments, const matrix::Project& project);
/// Where commits may have it.
std::vector<Path> changelog_candidates(const Arguments& arguments, const matrix::Project& project);

/// What `--pr-number` says, and `--repo` or else the project file. The repository may still be unknown.
Result<changelog::Links> given_links(const Arguments& arguments, const matrix::Project& project);

/// The changelog where `--head-ref` left `--base-ref`, and at `--head-ref`.
struct ChangelogVersions {
  std::string base_commit;
  Source base;
  Source head;
};
Result<ChangelogVersions> read_versions(const Arguments& arguments, const matrix::Project& project);

struct ChangelogPlan {
  std::vector<changelog::Entry> entries;
  changelog::PlannedRows rows;
};
/// What the entries that the head adds ask to run.
Result<ChangelogPlan> plan_additions(const Arguments& arguments, const matrix::Matrix& matrix,
                                     const ChangelogVersions& versions);

/// Prints `faults`, and writes `text` over `file` if there is one.
Result<> write_changelog(const Path& file, const Result<std::string>& text, const Diagnostics& faults);

}  // namespace srtctl::cli
