#include "srtctl/cli/matrix_input.hpp"

#include "srtctl/base/parallel.hpp"
#include "srtctl/changelog/checkout.hpp"
#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/matrix/evals.hpp"
#include "srtctl/matrix/table.hpp"

namespace srtctl::cli {
namespace {

Words given_recipe_roots(const Arguments& arguments) {
  return mapped(arguments.list("--recipe-root"), [](const std::string& root) { return absolute_path(root).string(); });
}

matrix::Evals chosen_evals(const Arguments& arguments) {
  if (arguments.has("--no-evals")) return matrix::Evals::none;
  if (arguments.has("--all-evals")) return matrix::Evals::all;
  return arguments.has("--evals-only") ? matrix::Evals::only : matrix::Evals::marked;
}

}  // namespace

Result<> stop_on_errors(Diagnostics findings, std::string_view summary) {
  findings.sort();
  print_findings(findings);
  if (findings.has_errors()) return fail("{}", summary);
  return {};
}

Result<matrix::Project> open_project(const Arguments& arguments) {
  Diagnostics findings;
  matrix::Project project = changelog::project_on_disk(findings);
  TRY(stop_on_errors(std::move(findings), "the project file cannot be used"));
  project.add_recipe_roots(given_recipe_roots(arguments));
  return project;
}

Result<matrix::Matrix> open_matrix(const Arguments& arguments) {
  matrix::Project project = TRY(open_project(arguments));
  const Words named = arguments.list("--config-files");
  std::vector<Path> masters(named.begin(), named.end());
  if (named.empty()) {
    for (const std::string& name : project.layout.master_configs) masters.push_back(project.at(name));
  }
  const Path runners =
      arguments.has("--runner-config") ? Path(arguments.text("--runner-config")) : project.at(project.layout.runners);
  Diagnostics findings;
  matrix::Matrix matrix = load_matrix(std::move(project), masters, runners, findings);
  TRY(stop_on_errors(std::move(findings), "the matrix cannot be read"));
  return matrix;
}

Result<ci::Sides> open_sides(const Arguments& arguments, const std::string& commit) {
  return ci::read_sides(commit, TRY(load_cluster(arguments)), given_recipe_roots(arguments));
}

std::vector<Option> row_options(const std::vector<Option>& own) {
  return joined(
      {{many_option("--config-files", "FILE", "The master configs"),
        {.names = "--runner-config", .value = "FILE", .help = "The runner file. The default is the project's"},
        many_option("--scenario-type", "TYPE", "Keep these scenarios", "fixed-seq-len agentic-coding"),
        many_option("--seq-lens", "LENGTHS", "Keep only the fixed-length rows with these lengths", "1k1k 8k1k"),
        {.names = "--runner-node-filter", .value = "TEXT", .help = "Repeat rows for each runner whose name holds TEXT"},
        {.names = "--no-evals", .help = "Mark no row for an eval"},
        {.names = "--evals-only", .help = "Keep only the rows that are marked for an eval, as eval-only jobs"},
        {.names = "--all-evals", .help = "Make an eval-only job of every row that can have an eval"},
        kTrimOption,
        {.names = "--smoke", .help = "Keep the rows of --trim-conc, and run their evals as separate jobs"}},
       own});
}

std::vector<Option> listing_options(const std::vector<Option>& own) {
  std::vector<Option> options = joined({row_options(own), {kTableOption}});
  options.front().required = true;
  return options;
}

Result<matrix::Selection> read_selection(const Arguments& arguments) {
  if (arguments.has("--no-evals"))
    TRY(arguments.refuse({"--evals-only", "--all-evals"}, "--no-evals does not go with {}"));
  if (arguments.has("--smoke"))
    TRY(arguments.refuse({"--no-evals", "--evals-only", "--all-evals", "--trim-conc"}, "--smoke does not go with {}"));
  matrix::Selection selection{.scenarios = arguments.list("--scenario-type"),
                              .lengths = arguments.list("--seq-lens"),
                              .single_node = arguments.has("--single-node") || !arguments.has("--multi-node"),
                              .multi_node = arguments.has("--multi-node") || !arguments.has("--single-node"),
                              .runner_filter = arguments.text("--runner-node-filter"),
                              .step = arguments.integer("--step-size").value_or(2),
                              .min_conc = arguments.integer("--min-conc"),
                              .max_conc = arguments.integer("--max-conc"),
                              .max_tp = arguments.integer("--max-tp"),
                              .max_ep = arguments.integer("--max-ep")};
  for (const std::string& value : arguments.list("--conc"))
    selection.only_concurrencies.push_back(*parse_integer(value));
  if (selection.step < 2) return fail("--step-size must be at least 2").as_usage();
  if (selection.max_conc && selection.min_conc > selection.max_conc)
    return fail("--min-conc is above --max-conc").as_usage();
  return selection;
}

Result<matrix::Rows> select_rows(const Arguments& arguments, const matrix::Matrix& matrix,
                                 const matrix::Entries& entries, const matrix::Selection& selection) {
  Diagnostics findings;
  matrix::Rows rows = expand(matrix, entries, selection, findings);
  TRY(stop_on_errors(std::move(findings), "the rows cannot be made"));
  const Words names = arguments.list("--exp-names");
  const auto name_of_row = [](const matrix::Row& row) { return row["exp-name"].text(); };
  for (const std::string& name : names) {
    if (const auto count = std::ranges::count(rows, name, name_of_row); count != 1)
      return fail("--exp-names: `{}` must name one row, and names {}", printable(name), count).as_usage();
  }
  std::erase_if(rows, [&](const matrix::Row& row) { return !names.empty() && !has(names, name_of_row(row)); });
  if (arguments.has("--smoke")) {
    matrix::Rows evals = select_evals(rows, matrix::Evals::only, matrix.is_later_format);
    std::ranges::move(evals, std::back_inserter(rows));
    return trim_concurrencies(std::move(rows), true);
  }
  rows = select_evals(std::move(rows), chosen_evals(arguments), matrix.is_later_format);
  if (arguments.has("--trim-conc")) return trim_concurrencies(std::move(rows), true);
  return rows;
}

void print_rows(const Arguments& arguments, const matrix::Rows& rows) {
  if (rows.empty()) print_warning("no row is left");
  if (arguments.has("--table")) return print(rows_table(rows));
  Words texts(rows.size());
  parallel_for(rows.size(), [&](std::size_t i) { texts[i] = dump_json(rows[i].fields, {.ascii = true}); });
  print("[");
  print(join(texts, ", "));
  print("]\n");
}

}  // namespace srtctl::cli
