// Seeded simulations of `compare --fail-on`. docs/experiments.md quotes what they print.

#include "srtctl/report/significance.hpp"

#include <random>

#include "tests/support/harness.hpp"

namespace srtctl::test {

struct Experiment {
  int runs = 3;
  int points = 8;
  double scatter = 0.03;
  double loss = 0;            // The share that the first figure loses, at every point.
  double common_share = 0;    // The share of the variance that moves all points of a run alike.
  int noisy_points = points;  // The other points scatter a tenth as much.
};

/// How often the gate fails, with the most sensitive threshold.
double share_of_alarms(const Experiment& experiment, int trials) {
  constexpr int kFigures = 5;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::normal_distribution<double> noise;
  int alarms = 0;
  for (int trial = 0; trial < trials; ++trial) {
    std::vector<report::Change> changes(static_cast<std::size_t>(kFigures) * experiment.points);
    for (int figure = 0; figure < kFigures; ++figure) {
      for (int run = 0; run < 2 * experiment.runs; ++run) {
        const bool is_new = run % 2 == 1;
        const double common = std::sqrt(experiment.common_share) * noise(random);
        for (int point = 0; point < experiment.points; ++point) {
          report::Change& change = changes[figure * experiment.points + point];
          const double scatter = experiment.scatter / (point < experiment.noisy_points ? 1 : 10);
          const double level = is_new && figure == 0 ? 1 - experiment.loss : 1;
          change.metric = static_cast<results::Metric>(figure);
          (is_new ? change.next : change.base)
              .push_back(level * (1 + scatter * (common + std::sqrt(1 - experiment.common_share) * noise(random))));
        }
      }
    }
    std::vector<report::Change*> all;
    for (report::Change& change : changes) all.push_back(&change);
    report::mark_regressions(all, 0);
    alarms += std::ranges::any_of(changes, &report::Change::regressed) ? 1 : 0;
  }
  return static_cast<double>(alarms) / trials;
}

TEST(FailOn, RaisesAFalseAlarmAtMostOnceInTwentyComparisons) {
  for (const Experiment& nothing_changed : std::vector<Experiment>{{},
                                                                   {.points = 1},
                                                                   {.runs = 2},
                                                                   {.runs = 6},
                                                                   {.points = 24},
                                                                   {.common_share = 0.7},
                                                                   {.common_share = 1},
                                                                   {.noisy_points = 1},
                                                                   {.noisy_points = 3}}) {
    const double share = share_of_alarms(nothing_changed, 2000);
    fmt::print("false alarms: {:.1f} %\n", 100 * share);
    EXPECT_LE(share, 0.05);
  }
}

TEST(FailOn, FindsALossOfFiveTimesTheScatterInThreeRunsAndOfHalfThatInSix) {
  for (const Experiment& worse : std::vector<Experiment>{{.loss = 0.15},
                                                         {.points = 1, .loss = 0.15},
                                                         {.loss = 0.15, .common_share = 1},
                                                         {.runs = 6, .loss = 0.075},
                                                         {.runs = 6, .points = 1, .loss = 0.075}}) {
    const double share = share_of_alarms(worse, 500);
    fmt::print("found: {:.0f} %\n", 100 * share);
    EXPECT_GE(share, 0.8);
  }
}

}  // namespace srtctl::test
