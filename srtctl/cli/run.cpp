#include "srtctl/base/random.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/cli/launch_input.hpp"
#include "srtctl/compile/loopback.hpp"
#include "srtctl/job/supervisor.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_run(const Arguments& arguments) {
  const auto adjust = [](plan::Plan& plan) {
    if (!plan.simulated) compile::keep_on_loopback(plan);
  };
  const PackedRecipes recipes =
      TRY(pack_recipes(arguments, {.launching = true, .is_local = true}, {path_check_of(arguments), adjust}));
  TRY(check_paths(recipes.jobs));

  const TemporaryFolder scratch = TRY(TemporaryFolder::create());
  const Path program = scratch.path() / "srtctl";
  TRY(job::copy_program(own_executable(), program));
  int status = kSuccess;
  for (const sweep::PackedJob& packed : recipes.jobs) {
    // A local job's id is never a plain number, because Slurm could give that number to a job later.
    const std::string id = fmt::format("local-{}-{}", format_utc(unix_now(), "%Y%m%d-%H%M%S"), random_hex(4));
    const record::JobDirectory directory = TRY(job::create_job_directory(packed.unpack(), id, program));
    const record::Verdict verdict = TRY(job::supervise(directory, job::Venue::this_machine));
    print_verdict({.id = id, .directory = directory, .verdict = verdict}, arguments.has("--json"));
    if (verdict.status != record::Status::completed) status = kFailure;
    if (verdict.status == record::Status::cancelled) break;
  }
  return status;
}

const Registration kRunCommand{
    {.name = "run",
     .group = Group::jobs,
     .summary = "Run a recipe on this machine, without Slurm, and wait",
     .details =
         "Each node is a loopback address, and no container is used. Without --simulate the recipe's programs must be "
         "installed here. Variants run one after another. Ctrl-C stops the job and keeps what it has measured.",
     .examples = {"srtctl run -f recipes/quickstart.yaml --simulate"},
     .options = recipe_options({kSimulateOption, kNoPreflightOption, kJsonOption}),
     .run = run_run}};

}  // namespace
}  // namespace srtctl::cli
