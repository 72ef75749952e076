#include "srtctl/bench/draws.hpp"
#include "srtctl/bench/judge.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

// The expected numbers are those of NumPy's RandomState(0) and of Python's random.seed(0).
TEST(Draws, MatchNumPy) {
  bench::Draws draws(0);
  EXPECT_THAT(draws.lengths(4, 8187, 0.8), ElementsAre(7233, 7108, 7765, 7384));
  EXPECT_THAT(draws.lengths(4, 1024, 0.8), ElementsAre(1014, 922, 828, 840));
  EXPECT_THAT(draws.integers(4, 0, 127999), ElementsAre(55026, 112420, 80471, 80966));

  bench::Draws fixed(0);
  EXPECT_THAT(fixed.lengths(4, 1024, 1.0), Each(1024));
  EXPECT_THAT(fixed.lengths(4, 1, 0.8), Each(1));
  EXPECT_THAT(fixed.integers(4, 0, 127999), ElementsAre(68268, 43567, 42613, 117952));
}

TEST(Draws, ArrivalsContinueTheSameStream) {
  bench::Draws draws(0);
  draws.lengths(4, 1024, 0.8);
  EXPECT_THAT(draws.arrivals(4, 4), Pointwise(DoubleNear(1e-7), {0.0, 0.23080579, 0.42760607, 0.56536820}));
  EXPECT_THAT(draws.arrivals(3, 0), Each(0.0));
}

TEST(Draws, ShuffleMatchesPython) { EXPECT_THAT(bench::python_shuffle(10), ElementsAre(7, 8, 1, 5, 3, 4, 2, 0, 9, 6)); }

TEST(Statistics, PercentilesAreInterpolated) {
  const bench::Distribution of = bench::distribution_of({40, 10, 30, 20}).value();
  EXPECT_THAT((std::vector{of.mean, of.median, of.p90, of.p99, of.deviation}),
              Pointwise(DoubleNear(1e-6), {25.0, 25.0, 37.0, 39.7, 11.18034}));
  EXPECT_EQ(bench::distribution_of({7})->p999, 7);
  EXPECT_FALSE(bench::distribution_of({}));
}

bench::Run run_of_two() {
  return {.requests = {{100, 5}, {50, 1}, {70, 9}},
          .replies = {{.fault = {},
                       .first_chunk = 0.5,
                       .last_chunk = 2.5,
                       .gaps = {0.5, 1.5},
                       .output_tokens = 5,
                       .prompt_tokens = 100},
                      {.fault = {},
                       .started = 2.5,
                       .first_chunk = 0.1,
                       .last_chunk = 0.1,
                       .output_tokens = 1,
                       .prompt_tokens = 50},
                      {.first_chunk = 9, .output_tokens = 3}},
          .duration = 4};
}

TEST(Statistics, FollowTheDefinitionsAndLeaveFailuresOut) {
  const bench::Statistics statistics = bench::statistics_of(run_of_two());
  EXPECT_EQ(statistics.completed, 2);
  EXPECT_EQ(statistics.input_tokens, 150);
  EXPECT_EQ(statistics.output_tokens, 6);
  EXPECT_DOUBLE_EQ(statistics.ttft->mean, 0.3);
  EXPECT_DOUBLE_EQ(statistics.tpot->mean, 0.5) << "a single token has no TPOT";
  EXPECT_DOUBLE_EQ(statistics.itl->mean, 1.0);
  EXPECT_DOUBLE_EQ(statistics.e2el->mean, 1.3);
}

TEST(Statistics, APeakOverTenSecondsNeedsARunOfTenSeconds) {
  bench::Run run = run_of_two();
  EXPECT_EQ(bench::statistics_of(run).peak_output_throughput, std::nullopt);
  run.duration = 12;
  EXPECT_THAT(bench::statistics_of(run).peak_output_throughput, Optional(DoubleEq(0.6)));
}

TEST(Statistics, AGoodRequestKeepsEveryLimitAndFailedOnesCountAgainstAttainment) {
  const bench::Run run = run_of_two();
  EXPECT_EQ(bench::statistics_of(run, {.ttft = 500}).good, 2);
  EXPECT_EQ(bench::statistics_of(run, {.ttft = 499}).good, 1);
  EXPECT_EQ(bench::statistics_of(run, {.tpot = 499}).good, 1) << "one token has no TPOT to miss";
  EXPECT_EQ(bench::statistics_of(run, {.ttft = 500, .e2el = 50}).good, 0);
  const plan::Slo limits{.ttft = 500};
  const bench::Campaign campaign{.benchmark = {.load = {.goodput = limits}}};
  EXPECT_THAT(bench::judge_run(campaign, run, bench::statistics_of(run, limits)).attainment,
              Optional(DoubleEq(2.0 / 3)));
}

TEST(Judge, ALaggingClientSpoilsARealPointOnly) {
  bench::Run run = run_of_two();
  const auto reasons = [&](double lag, bool simulated) {
    run.mean_lag = lag;
    return bench::judge_run({.simulated = simulated}, run, bench::statistics_of(run)).reasons;
  };
  EXPECT_THAT(reasons(0.01, false), IsEmpty());
  EXPECT_THAT(reasons(0.05, false), ElementsAre("client_lag"));
  EXPECT_THAT(reasons(0.05, true), IsEmpty());
}

TEST(Judge, PromptsShorterThanTheResultClaimsSpoilThePoint) {
  bench::Run run = run_of_two();
  run.replies[0].prompt_tokens = 80;
  EXPECT_THAT(bench::judge_run({}, run, bench::statistics_of(run)).reasons, ElementsAre("prompt_length"));
}

TEST(Judge, CacheHitsSpoilARandomPointUnlessSomethingExplainsThem) {
  bench::Run run = run_of_two();
  run.replies[0].cached_tokens = 75;
  const auto judge = [&](const bench::Campaign& campaign) {
    return bench::judge_run(campaign, run, bench::statistics_of(run));
  };
  EXPECT_THAT(judge({}).reasons, ElementsAre("prefix_cache"));
  EXPECT_THAT(judge({}).notes, Contains("50% of the prompt tokens came from the prefix cache"));
  EXPECT_TRUE(judge({.overstates_cache = true}).valid);
  EXPECT_TRUE(judge({.gpus = {.prefill = 4, .decode = 4}}).valid) << "a decode worker counts what it was sent";
  EXPECT_TRUE(judge({.benchmark = {.load = {.dataset_file = "chats.jsonl"}}}).valid);
  run.requests[0].shared_tokens = 70;
  EXPECT_TRUE(judge({}).valid) << "a chat template is a shared prefix";
}

}  // namespace srtctl::test
