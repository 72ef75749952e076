#include "srtctl/ci/rendering.hpp"
#include "srtctl/cli/matrix_input.hpp"
#include "srtctl/process/git.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_matrix_diff(const Arguments& arguments) {
  const ci::Sides sides = TRY(open_sides(arguments, TRY(process::git::commit_of(arguments.text("--base")))));
  Diagnostics findings = sides.head.findings;
  expand(sides.head.matrix, sides.head.matrix.entries, {}, findings);
  TRY(stop_on_errors(std::move(findings), "the matrix cannot be read"));
  if (const Diagnostic* fault = sides.base.findings.first_error())
    print_warning("the base has an error, so its faulty part is left out of the comparison: {}", fault->message);

  const ci::Impact impact = impact_of(sides);
  const Json diff = to_json(impact.keys);
  const bool identical = diff["identical"] == true;
  const std::string sum = identical
                              ? "The rows are identical.\n"
                              : fmt::format("{} added, {} removed.\n", count_of(*diff["rows_added"].integer(), "row"),
                                            *diff["rows_removed"].integer());
  print_outcome(arguments, diff, render_keys(impact.keys) + sum);
  return !identical && arguments.has("--exit-code") ? kFailure : kSuccess;
}

const Registration kMatrixDiffCommand{
    {.name = "matrix diff",
     .group = Group::matrix,
     .summary = "Show how the work tree's rows and launches differ from a commit's",
     .examples = {"srtctl matrix diff --base origin/main"},
     .options = {{.names = "--base-ref,--base", .value = "REF", .help = "The commit to compare with", .required = true},
                 {.names = "--exit-code", .help = "Exit 1 if the rows differ"},
                 kRecipeRootOption,
                 kJsonOption},
     .run = run_matrix_diff}};

}  // namespace
}  // namespace srtctl::cli
