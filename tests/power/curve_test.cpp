#include "srtctl/power/curve.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

using power::Curve;
using power::GapPolicy;

TEST(Curve, IntegratesFromInterpolatedBoundaries) {
  const Curve ramp{{0, 2, 4}, {100, 200, 100}};

  EXPECT_DOUBLE_EQ(power::joules_in(ramp, {1, 3}), 350);
  EXPECT_DOUBLE_EQ(power::joules_in(ramp, {0, 4}), 600);
  EXPECT_DOUBLE_EQ(power::joules_in(ramp, {0.5, 1.5}), 150);
}

TEST(Curve, APercentileIsOfTheSumAndWeightedByTime) {
  const Curve rising{{0, 10}, {0, 100}};
  const Curve falling{{-1, 3, 10}, {110, 70, 0}};
  const Curve plateau{{0, 8, 10}, {50, 50, 150}};
  const Curve* opposed[] = {&rising, &falling};

  EXPECT_DOUBLE_EQ(power::time_weighted_quantile(power::sum_in(opposed, {0, 10}), 0.9), 100);
  EXPECT_DOUBLE_EQ(power::time_weighted_quantile(rising, 0.75), 75);
  EXPECT_EQ(power::time_weighted_quantile(plateau, 0.75), 50);
  EXPECT_DOUBLE_EQ(power::time_weighted_quantile(plateau, 0.9), 100);
}

TEST(Curve, GapsCountWholeAndOnlyAroundTheWindow) {
  const Curve curve{{0, 100, 103, 107, 108}, {1, 1, 1, 1, 1}};

  EXPECT_TRUE(power::coverage_of(curve, {100, 103}, GapPolicy::strict)->gaps_allowed);
  EXPECT_FALSE(power::coverage_of(curve, {106.9, 108}, GapPolicy::strict)->gaps_allowed);
  EXPECT_EQ(power::coverage_of(curve, {101, 108.1}, GapPolicy::strict), std::nullopt);
}

TEST(Curve, TheGapBudgetIsHalfAPercentOfTheWindow) {
  Curve curve{{0}, {1}};
  for (double time = 4; time <= 1000; ++time) curve.add(time, 1);

  EXPECT_TRUE(power::coverage_of(curve, {0, 800}, GapPolicy::budget)->gaps_allowed);
  EXPECT_FALSE(power::coverage_of(curve, {0, 799}, GapPolicy::budget)->gaps_allowed);
}

}  // namespace srtctl::test
