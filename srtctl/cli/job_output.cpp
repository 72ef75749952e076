#include "srtctl/cli/job_output.hpp"

#include "srtctl/base/terminal.hpp"
#include "srtctl/cli/command.hpp"

namespace srtctl::cli {

void print_verdict(const record::Verdict& verdict, const record::JobDirectory& job, bool as_json) {
  if (as_json) {
    Json::Object line{{"status", ""}, {"output_dir", job.root.native()}};
    if (parse_integer(verdict.job_id)) line["slurm_job_id"] = verdict.job_id;
    line["bundle"] = path_exists(job.bundle()) ? Json(job.bundle().native()) : Json();
    line.update(to_json(verdict).members());
    return print_json(line);
  }
  std::string text = "\n" + describe(verdict);
  if (path_exists(job.report())) text += fmt::format("report: {}\n", job.report());
  print(text + (path_exists(job.bundle()) ? fmt::format("bundle: {}\n", job.bundle()) : fmt::format("files: {}\n", job.root)));
}

}  // namespace srtctl::cli
