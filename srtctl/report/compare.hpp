#pragma once

#include "srtctl/report/differences.hpp"
#include "srtctl/report/significance.hpp"

namespace srtctl::report {

struct MatchedPoint {
  std::string label;  // The job's name and the lengths, where those tell points apart.
  int concurrency = 0;
  std::vector<Change> changes;
};

struct Comparison {
  std::vector<MatchedPoint> points;  // Valid on both sides.
  Words lost;                        // Valid in the base, but absent or invalid in the new side.
  Words unmatched;                   // The other points that were not compared.
  std::vector<Difference> differences;
  Words warnings;
  Words notes;     // Those of the points that were compared.
  Words failures;  // With a threshold: the regressions and the lost points.
};

/// Points match by their benchmark, lengths and concurrency and, unless each side is one recipe, by its name and
/// variant. Every valid measurement counts. A run is a job, that is a start of the server, with the mean of its
/// repeats. Only where each side has one job are the repeats the runs. Superseded jobs are left out.
Comparison compare(const std::vector<ReportedJob>& base, const std::vector<ReportedJob>& next,
                   std::optional<double> threshold_percent);

Json to_json(const Comparison& comparison);
std::string describe(const Comparison& comparison);

}  // namespace srtctl::report
