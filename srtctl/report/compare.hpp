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
  std::vector<MatchedPoint> points;  // The points that are valid on both sides.
  Words lost;                        // Valid in the base, but absent or invalid in the new side.
  Words unmatched;                   // The other points that were not compared.
  std::vector<Difference> differences;
  Words warnings;
  Words notes;     // The notes of the points that were compared.
  Words failures;  // With a threshold: the regressions and the lost points.
};

/// Compares two sets of jobs. Points are paired by their benchmark, lengths and concurrency. If a side has several
/// recipes, the recipe's name and variant must match too. Every valid measurement counts, except those of superseded
/// jobs.
///
/// Normally one run is one job, which is one start of the server, with the mean of its repeats. If each side has only
/// one job, each repeat is a run.
Comparison compare(const std::vector<ReportedJob>& base, const std::vector<ReportedJob>& next,
                   std::optional<double> threshold_percent);

Json to_json(const Comparison& comparison);
std::string describe(const Comparison& comparison);

}  // namespace srtctl::report
