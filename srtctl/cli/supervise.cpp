#include "srtctl/base/environment.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/job/freeze.hpp"
#include "srtctl/job/supervisor.hpp"
#include "srtctl/sweep/advance.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_supervise(const Arguments& arguments) {
  record::JobDirectory directory{arguments.text("PATH")};
  if (arguments.has("--rendered")) {
    const job::Frozen frozen = TRY(read_json_file(directory.root).and_then(job::frozen_from_json));
    directory = TRY(job::create_job_directory(frozen, environment_variable("SLURM_JOB_ID"), own_executable()));
  }
  const auto verdict = job::supervise(directory, job::Venue::slurm);
  const bool lacked_space =
      verdict ? verdict->cause && verdict->cause->kind == record::Fault::disk_full : is_out_of_space(verdict.error());
  if (lacked_space && !path_exists(directory.verdict())) {
    std::ignore = open_for_append(directory.disk_full_mark());
    // Advance the sweep while this job still has its nodes, so that the next job can be held before it starts.
    if (const auto sweep = sweep::sweep_of(directory)) std::ignore = sweep::advance(*sweep);
  }
  if (!verdict) return fail(verdict.error());
  return verdict->status == record::Status::completed ? kSuccess : kFailure;
}

const Registration kSuperviseCommand{
    {.name = "supervise",
     .summary = "Be the batch script of a job",
     .options = {{.names = "PATH", .help = "The job's directory", .required = true},
                 {.names = "--rendered",
                  .help = "PATH is a job that `render` froze, whose directory is still to be made"}},
     .run = run_supervise}};

}  // namespace
}  // namespace srtctl::cli
