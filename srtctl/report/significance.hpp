#pragma once

// Whether a figure has really changed, given how much its runs scatter. Figures are compared by their logarithms, since
// both noise and changes are shares of them.

#include <optional>
#include <vector>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/statistics.hpp"

namespace srtctl::report {

BOOST_DEFINE_ENUM_CLASS(Judgement, better, worse, cannot_tell, noise_unknown)

/// One figure at one point.
struct Change {
  std::string metric;
  bool more_is_better = true;
  std::vector<double> base;  // One value for each run.
  std::vector<double> next;

  // What judge_change() and mark_regressions() add.
  double percent = 0;
  std::optional<std::pair<double, double>> interval;  // Of `percent`, at 95 %.
  Judgement judgement = Judgement::noise_unknown;
  std::optional<int> more_runs;  // On each side, to decide a change of this size. Absent if thousands would not.
  bool regressed = false;
};

/// Works out the change with its interval and its judgement.
void judge_change(Change& change);

/// Marks the changes that are worse by more than the threshold, and that noise does not explain even though so many
/// figures are looked at. If nothing has changed, the chance that any is marked is at most 5 %. A change whose noise is
/// unknown is held to the threshold alone.
void mark_regressions(const std::vector<Change*>& changes, double threshold_percent);

}  // namespace srtctl::report
