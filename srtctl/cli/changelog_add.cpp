#include "srtctl/changelog/checkout.hpp"
#include "srtctl/ci/review.hpp"
#include "srtctl/cli/changelog_input.hpp"

namespace srtctl::cli {
namespace {

/// Makes an entry for the config keys that need a run since `--from-diff`, and that no new entry covers yet.
Result<changelog::Entry> entry_from_diff(const Arguments& arguments, const changelog::Links& links) {
  const std::string base = arguments.text("--from-diff");
  const ci::Sides sides = TRY(open_sides(arguments, TRY(changelog::fork_point(base, "HEAD"))));
  ci::Review review = review_change(sides, {links.repo});
  if (review.missing_entry) return *std::move(review.missing_entry);
  TRY(stop_on_errors(std::move(review.findings), "the affected config keys cannot be worked out"));
  return fail("every config key that has changed since {} has an entry already", base);
}

Result<int> run_changelog_add(const Arguments& arguments) {
  const bool from_diff = arguments.has("--from-diff");
  if (from_diff == arguments.has("--config-keys") || (!from_diff && !arguments.has("--description")))
    return fail("`changelog add` needs --config-keys and --description, or else --from-diff").as_usage();
  const matrix::Matrix matrix = TRY(open_matrix(arguments));
  changelog::Links links = TRY(given_links(arguments, matrix.project));
  changelog::Entry entry =
      from_diff ? TRY(entry_from_diff(arguments, links)) : changelog::Entry{arguments.list("--config-keys")};
  TRY(entries_named(matrix, entry.config_keys, matrix::Wildcards::star));
  if (arguments.has("--description")) entry.description = arguments.list("--description");
  if (arguments.has("--scenario-type")) entry.scenarios = arguments.list("--scenario-type");
  entry.evals_only = arguments.has("--evals-only");
  entry.all_evals = arguments.has("--all-evals");
  entry.no_evals = arguments.has("--no-evals");
  entry.append_only = arguments.has("--append-only");

  const Path path = changelog_file(arguments, matrix.project);
  const std::string text = path_exists(path) ? TRY(read_file(path, yaml::kMaxBytes)) : "";
  const changelog::File file = changelog::read_changelog({path, text});
  links.repo = links.number ? TRY(require_repo(links.repo, file)) : find_repo(links.repo, file);
  entry.pr_link = links.own();
  Diagnostics faults;
  const Result<std::string> longer = with_entry(file, entry, faults);
  TRY(write_changelog(path, longer, faults));
  print(format_entry(entry));
  return kSuccess;
}

const Registration kChangelogAddCommand{
    {.name = "changelog add",
     .group = Group::matrix,
     .summary = "Append an entry to the changelog",
     .examples = {"srtctl changelog add --from-diff origin/main --description 'Raise the decode batch size'"},
     .options = {many_option("--config-keys", "KEY", "The config keys to run; * matches any text"),
                 {.names = "--from-diff",
                  .value = "REF",
                  .help = "Use the config keys that the changes since REF affect"},
                 repeated_option("--description", "TEXT", "What changed"),
                 many_option("--scenario-type", "TYPE", "Run only these scenarios"),
                 {.names = "--evals-only", .help = "Run the usual evals and no throughput jobs"},
                 {.names = "--all-evals", .help = "Run every eval and no throughput jobs"},
                 {.names = "--no-evals", .help = "Run only throughput jobs"},
                 {.names = "--append-only", .help = "Run only the points that the change adds"},
                 kPrNumberOption,
                 kRepoOption,
                 kRecipeRootOption,
                 kChangelogFileOption},
     .run = run_changelog_add}};

}  // namespace
}  // namespace srtctl::cli
