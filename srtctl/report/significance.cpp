#include "srtctl/report/significance.hpp"

#include <cmath>
#include <map>

namespace srtctl::report {
namespace {

/// The chance of a false alarm in the strict test. It is divided among all figures at all points.
constexpr double kFalseAlarms = 0.04;
/// The chance of a false alarm in the milder test. It is divided only among the kinds of figure, for noise that moves
/// all points of a run together.
constexpr double kCommonFalseAlarms = 0.02;
constexpr int kMostRuns = 2000;

/// Student's t-test for two samples with equal variances.
struct Contrast {
  double loss = 0;  // How much worse the new side's logarithm is.
  double shift = 0;
  double variance = 0;
  int freedom = 0;
  double weight = 0;  // `variance` times this weight is the variance of `shift`.

  bool loses_beyond(double scatter, int degrees, double chance) const {
    return loss > t_exceeded(degrees, chance) * std::sqrt(scatter * weight);
  }
};

Sample sample_of_logarithms(std::vector<double> values) {
  // A goodput of 0 has no logarithm, so a tiny number stands for it.
  constexpr double kNearlyNothing = 1e-9;
  for (double& value : values) value = std::log(std::max(value, kNearlyNothing));
  return sample_of(values);
}

Contrast contrast_of(const Change& change) {
  const Sample base = sample_of_logarithms(change.base);
  const Sample next = sample_of_logarithms(change.next);
  const double shift = next.mean - base.mean;
  const int freedom = base.count + next.count - 2;
  const double squares = (base.count - 1) * base.variance + (next.count - 1) * next.variance;
  return {change.as_loss(shift), shift, squares / std::max(freedom, 1), freedom, 1.0 / base.count + 1.0 / next.count};
}

double margin_of(double variance, double weight, int freedom) {
  return t_exceeded(freedom, (1 - kConfidence) / 2) * std::sqrt(variance * weight);
}

std::optional<int> more_runs_to_decide(const Contrast& contrast, int runs) {
  for (int enough = runs + 1; enough <= kMostRuns; enough += 1 + enough / 20) {
    if (margin_of(contrast.variance, 2.0 / enough, 2 * enough - 2) < std::abs(contrast.shift)) return enough - runs;
  }
  return std::nullopt;
}

double as_percent(double shift) { return 100 * std::expm1(shift); }

}  // namespace

void judge_change(Change& change) {
  const Contrast contrast = contrast_of(change);
  change.percent = as_percent(contrast.shift);
  if (contrast.freedom == 0) return;
  const double margin = margin_of(contrast.variance, contrast.weight, contrast.freedom);
  change.interval = {as_percent(contrast.shift - margin), as_percent(contrast.shift + margin)};
  if (std::abs(contrast.shift) > margin) {
    change.judgement = contrast.loss > 0 ? Judgement::worse : Judgement::better;
    return;
  }
  change.judgement = Judgement::cannot_tell;
  change.more_runs = more_runs_to_decide(contrast, static_cast<int>(std::min(change.base.size(), change.next.size())));
}

void mark_regressions(const std::vector<Change*>& changes, double threshold_percent) {
  struct Pool {
    double squares = 0;
    int freedom = 0;
  };
  std::map<results::Metric, Pool> pools;
  std::vector<Contrast> contrasts;
  for (Change* change : changes) {
    const Contrast& contrast = contrasts.emplace_back(contrast_of(*change));
    pools[change->metric].squares += contrast.variance * contrast.freedom;
    pools[change->metric].freedom += contrast.freedom;
  }
  // Three runs say little about one point's scatter. A strict test on that scatter alone would miss large losses in a
  // long list of points. So the strict test uses the figure's scatter over all points, and a milder test uses the
  // point's own scatter.
  const double strict = kFalseAlarms / static_cast<double>(changes.size());
  const double mild = std::max(strict, kCommonFalseAlarms / static_cast<double>(pools.size()));
  for (std::size_t i = 0; i < changes.size(); ++i) {
    Change& change = *changes[i];
    const Contrast& contrast = contrasts[i];
    const Pool& pool = pools[change.metric];
    constexpr double kRounding = 1e-9;
    if (change.as_loss(as_percent(contrast.shift)) <= threshold_percent + kRounding) continue;
    change.regressed =
        contrast.freedom == 0 || (contrast.loses_beyond(contrast.variance, contrast.freedom, mild) &&
                                  contrast.loses_beyond(pool.squares / pool.freedom, pool.freedom, strict));
  }
}

}  // namespace srtctl::report
