#include "srtctl/results/search.hpp"

#include "tests/support/jobs.hpp"

namespace srtctl::test {

plan::Search searched(plan::Search search, const std::function<bool(int)>& keeps_limits) {
  while (const auto next = results::next_probe(search))
    search.probes.push_back({*next, keeps_limits(*next) ? 1.0 : 0.5, 10 * *next});
  return search;
}

TEST(Search, FindsEveryBoundaryToWithinFivePercentAndConfirmsItInFourteenProbes) {
  for (int boundary = 1; boundary <= 1000; ++boundary) {
    const plan::Search search = searched({1, 1000}, [&](int concurrency) { return concurrency <= boundary; });
    const int best = results::best_concurrency(search).value();
    EXPECT_THAT(boundary, AllOf(Ge(best), Le(best * 1.05)));
    EXPECT_THAT(search.probes, SizeIs(Le(14)));
    EXPECT_EQ(std::ranges::count(search.probes, best, &plan::SearchProbe::concurrency), 2) << boundary;
  }
}

TEST(Search, SaysWhatItCannotClaim) {
  EXPECT_EQ(results::describe(searched({8, 64}, [](int) { return false; })),
            "not even concurrency 8 has 99 % good requests");
  EXPECT_THAT(
      results::describe(searched({1, 8}, [](int) { return true; })),
      AllOf(HasSubstr("is 8, the top of the range"), HasSubstr("160 requests are too few"), HasSubstr("needs 459")));
}

TEST(Search, ABoundaryThatFailsItsConfirmationIsGivenUp) {
  int times_at_16 = 0;
  const plan::Search search =
      searched({1, 64}, [&](int concurrency) { return concurrency < 16 || (concurrency == 16 && ++times_at_16 == 1); });
  EXPECT_EQ(results::best_concurrency(search), 15);
}

TEST(Search, InASimulatedJobEachProbeIsAValidPointWithPower) {
  const Workspace space;
  const Outcome done = space.srtctl(with_edits(
      {"run", "-f", space.write("recipe.yaml", short_recipe()), "--simulate", "--unset", "benchmark.concurrencies"},
      {"benchmark.search=1-4", "benchmark.goodput.e2el=60000"}));
  ASSERT_EQ(done.status, 0) << done;
  const JobFiles job = only_job(space.path("outputs"));
  EXPECT_THAT(job.read_verdict().points, AllOf(SizeIs(4), Each(Field(&record::Point::gpu_watts, Optional(Gt(0)))),
                                               Each(Field(&record::Point::attainment, 1))));
  EXPECT_EQ(must(parse_json(job.log("search.json")))["best_concurrency"], Json(4));
  EXPECT_THAT(done.out, HasSubstr("the highest concurrency with 99 % good requests is 4"));
}

TEST(Search, AProbeThatMissesTheLimitsDoesNotFailTheJob) {
  const Workspace space;
  const Outcome done = space.srtctl(with_edits(
      {"run", "-f", space.write("recipe.yaml", short_recipe()), "--simulate", "--unset", "benchmark.concurrencies"},
      {"benchmark.search=[2, 9]", "benchmark.goodput=ttft:0.001"}));
  ASSERT_EQ(done.status, 0) << done;
  EXPECT_EQ(must(parse_json(only_job(space.path("outputs")).log("search.json")))["best_concurrency"], Json());
}

}  // namespace srtctl::test
