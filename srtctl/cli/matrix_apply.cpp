#include "srtctl/cli/launch_input.hpp"
#include "srtctl/cli/matrix_input.hpp"
#include "srtctl/cli/submission.hpp"
#include "srtctl/job/secret_mask.hpp"
#include "srtctl/rows/batch.hpp"
#include "srtctl/sweep/begin.hpp"
#include "srtctl/sweep/relocation.hpp"

namespace srtctl::cli {
namespace {

Result<matrix::Rows> rows_to_apply(const Arguments& arguments, const matrix::Matrix& matrix,
                                   const matrix::Selection& selection) {
  if (arguments.has("KEY"))
    return select_rows(arguments, matrix, TRY(entries_named(matrix, arguments.list("KEY"), matrix::Wildcards::shell)),
                       selection);
  const std::string file = arguments.text("--rows");
  auto rows = read_json_file(file == "-" ? "/dev/stdin" : file).and_then(matrix::rows_from_json);
  if (!rows) return fail("--rows {}: {}", file, rows.error().message);
  return rows;
}

void show_row_jobs(const Arguments& arguments, const rows::Batch& batch, const std::vector<sweep::PackedJob>& jobs) {
  std::vector<Words> lines;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const rows::BatchRow& job = batch.jobs[i];
    const sweep::Item& item = jobs[i].item;
    if (arguments.has("--json")) {
      const plan::Plan plan = jobs[i].unpack().plan;
      print_json(Json::Object{{"status", "planned"},
                              {"name", plan.name},
                              {"recipe", job.reference.file.native()},
                              {"row", job.row.fields},
                              {"plan", to_json(job::SecretMask(plan).apply(plan))}});
    }
    lines.push_back({item.name, job.reference.written, join_numbers(job.row.concurrencies(), ","),
                     std::to_string(item.nodes), std::to_string(job.row.gpus())});
  }
  if (!arguments.has("--json"))
    print(format_table({"job", "recipe", "concurrency", "nodes", "GPUs"}, lines) +
          sweep::describe_cost(jobs, sharing_of(arguments)) + "\n");
}

/// What is still needed once the matrix is freed. The matrix is large, so it is freed before anything is submitted.
struct RowSubmission {
  compile::Settings settings;
  std::vector<sweep::PackedJob> jobs;
  std::string source;
  std::string losses;  // Empty if every row can run.
};

/// In a dry run, this function also prints the jobs.
Result<RowSubmission> compile_rows(const Arguments& arguments, const matrix::Matrix& matrix, matrix::Rows chosen) {
  compile::Settings settings = TRY(read_settings(arguments, TRY(load_cluster(arguments))));
  settings.keep_yaml = true;
  if (!arguments.has("--simulate") && !arguments.has("--dry-run")) settings.purpose = compile::Purpose::launch;
  const sweep::LaunchChoice choice = read_launch_choice(arguments);
  const sweep::PathCheck paths = arguments.has("--dry-run") ? sweep::PathCheck::skip : path_check_of(arguments);
  std::vector<sweep::PackedJob> packed(chosen.size());
  const auto pack = [&](std::size_t position, const rows::RowJob& job) {
    const compile::Variant& variant = job.compiled.variants.front();
    packed[position] = sweep::pack_job(sweep::freeze_job(job.compiled, variant, *variant.plan, choice), paths);
  };
  rows::Batch batch = TRY(rows::compile_batch(matrix, std::move(chosen), settings, arguments.text("--runner"), pack));
  if (batch.for_other_clusters > 0) {
    print(fmt::format("{} for other clusters left out\n", count_of(batch.for_other_clusters, "row")), stderr);
  }
  print_findings(batch.findings);
  if (arguments.has("--dry-run"))
    batch.faulty = std::erase_if(batch.jobs, [](const rows::BatchRow& job) { return !job.has_plan; });
  for (const rows::BatchRow& job : batch.jobs) {
    if (!job.has_plan) return fail("nothing was started: the recipe of {} has an error", job.row.label());
  }
  std::erase_if(packed, [](const sweep::PackedJob& job) { return job.bytes.empty(); });
  TRY(sweep::check_simulated_faults(packed));
  const std::string losses = batch.describe_losses();
  if (batch.jobs.empty()) return fail("{}", losses.empty() ? "there is no row to run" : losses);

  if (arguments.has("--dry-run")) show_row_jobs(arguments, batch, packed);
  return RowSubmission{batch.settings, std::move(packed),
                       fmt::format("matrix {} {}{}", sweep::real_path(matrix.project.absolute_root),
                                   join(arguments.list("KEY"), " "), arguments.text("--rows")),
                       losses};
}

Result<RowSubmission> prepare_rows(const Arguments& arguments) {
  if (arguments.has("KEY") == arguments.has("--rows"))
    return fail("`matrix apply` takes either config keys or --rows FILE").as_usage();
  matrix::Selection selection = TRY(read_selection(arguments));
  selection.checks_recipes = !arguments.has("--dry-run");
  for (const Option& filter : row_options({kConcurrencyOption})) {
    if (arguments.has("--rows") && arguments.has(filter.names) &&
        !is_one_of(filter.names, {"--config-files", "--runner-config"}))
      return fail("{} chooses among the rows of config keys, and does not go with --rows", filter.names).as_usage();
  }
  const matrix::Matrix matrix = TRY(open_matrix(arguments));
  return compile_rows(arguments, matrix, TRY(rows_to_apply(arguments, matrix, selection)));
}

Result<int> apply_rows(const Arguments& arguments) {
  RowSubmission ready = TRY(prepare_rows(arguments));
  int status = kSuccess;
  if (!arguments.has("--dry-run"))
    status = TRY(submit_jobs(arguments, ready.settings, std::move(ready.jobs), ready.source));
  if (!ready.losses.empty()) return fail("{}", ready.losses);
  return status;
}

const Registration kMatrixApplyCommand{
    {.name = "matrix apply",
     .group = Group::matrix,
     .summary = "Submit matrix rows to Slurm, each as a job",
     .details = "Each row's recipe is found, bound to the row and compiled before anything is submitted.",
     .examples = {"srtctl matrix apply 'qwen3-*' --no-evals --dry-run",
                  "srtctl changelog plan --base-ref main --head-ref HEAD | srtctl matrix apply --rows - --wait"},
     .options = joined(
         {{many_option("KEY", "", "Config keys, or shell patterns for them"),
           {.names = "--rows",
            .value = "FILE",
            .help = "The JSON of `matrix` or `changelog plan`; - for standard input"},
           {.names = "--dry-run", .help = "Show the jobs and submit nothing; with --json, their plans"},
           {.names = "--runner", .value = "NAME", .help = "This machine's name or cluster label in the runner file"},
           kRecipeRootOption,
           kClusterOption,
           kOutputOption,
           kYesOption},
          row_options({kConcurrencyOption}),
          edit_options(),
          submission_options()}),
     .run = [](const Arguments& arguments) { return with_json_error(arguments, apply_rows(arguments)); }}};

}  // namespace
}  // namespace srtctl::cli
