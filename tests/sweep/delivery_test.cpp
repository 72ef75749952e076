// What a sweep counts as delivered, without Slurm.

#include "srtctl/sweep/progress.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Delivery, APointCountsOnceAndOnlyIfItCanBePublished) {
  const record::Point two{.concurrency = 2, .valid = true};
  const record::Point four{.concurrency = 4, .valid = true};
  const struct {
    const char* what;
    std::vector<int> wanted;
    std::vector<std::vector<record::Point>> jobs;
    std::vector<int> missing;
  } cases[] = {
      {"no job yet", {2, 4}, {}, {2, 4}},
      {"two jobs share the points", {2, 4}, {{two}, {four}}, {}},
      {"an invalid point", {2, 4}, {{two, {.concurrency = 4}}}, {4}},
      {"a point whose power package is spoilt",
       {2, 4},
       {{{.concurrency = 2, .valid = true, .withheld = true}}, {four}},
       {2}},
      {"one of two repeats", {2, 2}, {{two}}, {2}},
      {"a repeat in a later job", {2, 2}, {{two}, {two}}, {}},
      {"another benchmark's point", {2}, {{{.benchmark = "other", .concurrency = 2, .valid = true}}}, {2}},
  };
  for (const auto& [what, wanted, jobs, missing] : cases) {
    sweep::Item item{.wanted = {{.concurrencies = wanted}}};
    for (const auto& points : jobs) item.attempts.push_back({.job = {.verdict = record::Verdict{.points = points}}});
    const auto lacking = missing_of(item);
    EXPECT_EQ(lacking.empty() ? std::vector<int>() : lacking[0].concurrencies, missing) << what;
  }
}

}  // namespace srtctl::test
