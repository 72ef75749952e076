#include "srtctl/base/environment.hpp"
#include "srtctl/cli/command.hpp"
#include "srtctl/job/freeze.hpp"
#include "srtctl/job/supervisor.hpp"

namespace srtctl::cli {
namespace {

Result<int> run_supervise(const Arguments& arguments) {
  record::JobDirectory directory{arguments.text("PATH")};
  if (arguments.has("--rendered")) {
    const job::Frozen frozen = TRY(read_json_file(directory.root).and_then(job::frozen_from_json));
    directory = TRY(job::create_job_directory(frozen, environment_variable("SLURM_JOB_ID"), own_executable()));
  }
  const record::Verdict verdict = TRY(job::supervise(directory, job::Venue::slurm));
  return verdict.status == record::Status::completed ? kSuccess : kFailure;
}

Command supervise_command() {
  return {.name = "supervise",
          .summary = "Be the batch script of a job",
          .options = {{.names = "PATH", .help = "The job's directory", .required = true},
                      {.names = "--rendered",
                       .help = "PATH is a job that `render` froze, whose directory is still to be made"}},
          .run = run_supervise};
}

const Registration kSuperviseCommand{supervise_command};

}  // namespace
}  // namespace srtctl::cli
