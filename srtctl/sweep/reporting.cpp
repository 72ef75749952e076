#include "srtctl/sweep/reporting.hpp"

#include <map>
#include <set>

#include "srtctl/base/parallel.hpp"
#include "srtctl/report/find_jobs.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::sweep {
namespace {

std::set<std::string> superseded_jobs_of(const Folder& sweep) {
  std::set<std::string> ids;
  const State state = sweep.load().value_or(State());
  for (const Item& item : state.items) {
    for (const Attempt& attempt : item.attempts) {
      if (item.superseded) ids.insert(attempt.job_id + " " + attempt.member);
    }
  }
  return ids;
}

}  // namespace

Result<std::vector<report::ReportedJob>> read_reported_jobs(const Words& paths) {
  std::vector<report::ReportedJob> jobs = TRY(report::read_jobs(paths));
  std::map<Path, std::set<std::string>> superseded;
  for (report::ReportedJob& job : jobs) {
    std::error_code is_gone;
    const Path directory = std::filesystem::canonical(job.directory, is_gone);
    const auto sweep = is_gone ? std::nullopt : sweep_of({directory});
    if (!sweep) continue;
    if (!superseded.contains(sweep->root)) superseded[sweep->root] = superseded_jobs_of(*sweep);
    job.superseded = superseded[sweep->root].contains(job.id + " " + job.member);
  }
  return jobs;
}

std::vector<report::ReportedJob> report_on(const std::vector<JobView>& jobs, std::size_t most_power_samples) {
  std::vector<Result<report::ReportedJob>> read(jobs.size(), fail("it has not ended"));
  parallel_for(jobs.size(), [&](std::size_t i) {
    if (jobs[i].verdict) read[i] = report::read_job(jobs[i].directory.root, most_power_samples);
  });
  std::vector<report::ReportedJob> reported;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (!read[i]) continue;
    for (report::ReportedJob& part : report::split_by_member(*std::move(read[i]))) {
      if (!jobs[i].member || jobs[i].member->id == part.member) reported.push_back(std::move(part));
    }
  }
  return reported;
}

}  // namespace srtctl::sweep
