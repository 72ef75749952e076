#pragma once

// Decides whether a figure has really changed, given how much its runs scatter. Figures are compared by their
// logarithms, because both noise and changes are proportional to the figure.

#include <optional>
#include <vector>

#include "srtctl/base/statistics.hpp"
#include "srtctl/results/metrics.hpp"

namespace srtctl::report {

BOOST_DEFINE_ENUM_CLASS(Judgement, better, worse, cannot_tell, noise_unknown)

/// One figure at one point.
struct Change {
  results::Metric metric;
  std::vector<double> base;  // One value for each run.
  std::vector<double> next;

  // judge_change() and mark_regressions() fill in the members from here on.
  double percent = 0;
  std::optional<std::pair<double, double>> interval;  // The 95 % interval of `percent`.
  Judgement judgement = Judgement::noise_unknown;
  /// The further runs on each side that would settle a change of this size. Absent if even thousands would not.
  std::optional<int> more_runs;
  bool regressed = false;

  /// `amount` with its sign turned so that a loss is positive.
  double as_loss(double amount) const { return entry_of(metric).better == results::Better::more ? -amount : amount; }
};

/// Works out the change with its interval and its judgement.
void judge_change(Change& change);

/// Marks the changes that are worse by more than the threshold, and that noise does not explain. The test allows for
/// the number of figures: if nothing has changed, the chance that any is marked is at most 5 %. If a change's noise is
/// unknown, the threshold alone decides.
void mark_regressions(const std::vector<Change*>& changes, double threshold_percent);

}  // namespace srtctl::report
