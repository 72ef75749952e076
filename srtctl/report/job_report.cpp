#include "srtctl/report/job_report.hpp"

#include "srtctl/report/find_jobs.hpp"
#include "srtctl/report/formats.hpp"

namespace srtctl::report {

Result<> write_job_report(const record::JobDirectory& job) {
  return write_file(job.report(), to_html(TRY(read_jobs({job.root}))));
}

}  // namespace srtctl::report
