#pragma once

// What a job has measured. This folder is the only reader of the files that benchmark clients leave. The verdict, the
// rollups, reports, comparisons and exports are all functions of the Results that it returns. Everything is read from
// the job's directory, so it can be done again after a crash.

#include "srtctl/power/audit/job_audit.hpp"
#include "srtctl/record/verdict.hpp"
#include "srtctl/results/layout.hpp"
#include "srtctl/results/point.hpp"

namespace srtctl::results {

struct Results {
  std::vector<record::BenchmarkOutcome> benchmarks;  // In the plan's order.
  std::vector<Point> points;                         // By benchmark, and within one in the order of measuring.
  Words power_faults;                                // Why the power package as a whole may not be published.

  std::vector<Point> points_of(const plan::Benchmark& benchmark) const;
};

/// Reads and judges every point of a job whose power package, if it has one, is closed. `audit` is the package's audit
/// where the caller has just made it; otherwise the package is audited here.
Results read_results(const plan::Plan& plan, const record::JobDirectory& job, ResultFiles& files,
                     const power::JobAudit* audit = nullptr);

/// The results of a job as its verdict has judged them. A point whose file no longer reads becomes invalid. A job
/// without a verdict gives what its clients have saved so far, without power.
Results recall_results(const plan::Plan& plan, const record::JobDirectory& job, const record::Verdict* verdict);

}  // namespace srtctl::results
