#include "srtctl/cli/changelog_input.hpp"

#include "srtctl/changelog/checkout.hpp"
#include "srtctl/cli/recipe_input.hpp"

namespace srtctl::cli {
namespace {

Result<matrix::Matrix> matrix_at(const matrix::Project& on_disk, const std::string& commit) {
  Diagnostics findings;
  matrix::Matrix matrix = load_matrix(TRY(changelog::baseline_of(on_disk, commit)).project, findings);
  if (findings.has_errors()) TRY(stop_on_errors(std::move(findings), "the matrix of the base cannot be read"));
  return matrix;
}

void warn_of_idle_rows(const changelog::PlannedRows& rows) {
  if (rows.throughput.empty() && rows.evals.empty()) print_warning("the new entries select no row");
  std::set<std::string> unusual;
  for (const matrix::Row& row : rows.throughput) {
    if (!is_one_of(row.workload(), {"1k1k", "8k1k", "agentic"}) && unusual.insert(row.workload()).second)
      print_warning("InferenceX's workflows do not dispatch rows under `{}`", row.workload());
  }
}

/// The paths at which a commit may have the changelog.
std::vector<Path> changelog_candidates(const Arguments& arguments, const matrix::Project& project) {
  std::vector<Path> usual = changelog::changelog_paths(project);
  const Path file = changelog_file(arguments, project).lexically_normal();
  return has(usual, file) ? usual : std::vector{file};
}

}  // namespace

std::vector<Option> planning_options(const std::vector<Option>& own) {
  return joined(
      {{kBaseRefOption,
        {.names = "--head-ref", .value = "REF", .help = "The branch or commit that has the change", .required = true},
        kChangelogFileOption,
        {.names = "--all-evals", .help = "Plan every eval, and not only the usual few"},
        {.names = "--evals-only", .help = "Plan no throughput jobs"}},
       own});
}

Path changelog_file(const Arguments& arguments, const matrix::Project& project) {
  return arguments.has("--changelog-file") ? Path(arguments.text("--changelog-file"))
                                           : project.at(project.layout.changelog);
}

Result<changelog::Links> given_links(const Arguments& arguments, const matrix::Project& project) {
  changelog::Links links{arguments.has("--repo") ? arguments.text("--repo") : project.layout.repo,
                         arguments.integer("--pr-number")};
  if (links.number && *links.number <= 0) return fail("--pr-number must be above 0").as_usage();
  if (links.repo.empty() || changelog::is_repo_name(links.repo)) return links;
  return fail({.message = fmt::format("a repository is named as OWNER/NAME, not `{}`", printable(links.repo)),
               .usage = arguments.has("--repo")});
}

Result<Source> changelog_of_base(const Arguments& arguments, const matrix::Project& project) {
  const std::string commit = TRY(changelog::fork_point(arguments.text("--base-ref"), "HEAD"));
  const auto versions = TRY(changelog::read_revisions({commit}, changelog_candidates(arguments, project)));
  return versions.front().value_or(Source{changelog_file(arguments, project)});
}

Result<ChangelogVersions> read_versions(const Arguments& arguments, const matrix::Project& project) {
  const std::string head = arguments.text("--head-ref");
  const std::string base = TRY(changelog::fork_point(arguments.text("--base-ref"), head));
  auto sources = TRY(changelog::read_revisions({base, head}, changelog_candidates(arguments, project)));
  if (!sources[1]) return fail("`{}` has no {}", head, changelog_file(arguments, project));
  Source earlier = std::move(sources[0]).value_or(Source{sources[1]->name});
  return ChangelogVersions{base, std::move(earlier), *std::move(sources[1])};
}

Result<ChangelogPlan> plan_additions(const Arguments& arguments, const matrix::Matrix& matrix,
                                     const ChangelogVersions& versions) {
  Diagnostics findings;
  Result<changelog::Additions> additions = changelog::added_entries(versions.base.text, versions.head, findings);
  print_findings(std::exchange(findings, {}));
  if (!additions) return fail(additions.error());
  const bool appends = std::ranges::any_of(additions->entries, &changelog::Entry::append_only);
  const matrix::Matrix base = appends ? TRY(matrix_at(matrix.project, versions.base_commit)) : matrix::Matrix();
  auto rows =
      plan_rows(additions->entries, matrix, base,
                {arguments.has("--trim-conc"), arguments.has("--all-evals"), arguments.has("--evals-only")}, findings);
  TRY(stop_on_errors(std::move(findings), "the new entries cannot be planned"));
  warn_of_idle_rows(*rows);
  return ChangelogPlan{*std::move(additions), *std::move(rows)};
}

Result<> write_changelog(const Path& file, const Result<std::string>& text, const Diagnostics& faults) {
  print_findings(faults);
  if (!text) return fail(text.error());
  return replace_content(file, *text);
}

}  // namespace srtctl::cli
