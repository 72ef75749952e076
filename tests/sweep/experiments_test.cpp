#include "tests/sweep/sweep_in_lab.hpp"

namespace srtctl::test {

TEST_F(Sweep, AbAlternatesTwoVariantsOnTheSameNodeAndComparesTheirStarts) {
  Lab& lab = up(3, 2, {{1, "worker:slow=20"}});
  const Outcome done =
      lab.srtctl({"ab", "recipe.yaml:override_00", "recipe.yaml:override_01", "--simulate", "--starts", "2", "--json"});
  ASSERT_EQ(done.status, 0) << done;
  std::vector<record::Verdict> ran = verdicts();
  std::ranges::sort(ran, {}, &record::Verdict::started_at);
  Words order;
  for (const record::Verdict& verdict : ran) order.push_back(verdict.name);
  EXPECT_THAT(order, ElementsAre("v0", "v1", "v0", "v1"));
  EXPECT_THAT(ran, Each(Field(&record::Verdict::nodes, ran[0].nodes)));
  EXPECT_THAT(lab.read("outputs/4/sbatch_script.sh"), HasSubstr("--nodelist=" + ran[0].nodes[0]));
  const Json change = done.json()["points"].items().at(0)["changes"]["output_tokens_per_second"];
  EXPECT_EQ(change["new_runs"], Json(2));
  EXPECT_THAT(change["percent"].number(), Optional(Lt(0)));
}

TEST_F(Sweep, WaitPrintsTheFrontAndAReportMarksWhatAChangedRecipeHasSuperseded) {
  Lab& lab = up(2, 2);
  EXPECT_THAT(lab.srtctl(apply({"--wait"})).out, ContainsRegex("The Pareto front of .*32 in, 16 out"));
  write_recipe(2, {{1, "worker:slow=2"}});
  ASSERT_EQ(lab.srtctl(apply({"--wait", "--resume"})).status, 0);
  Words superseded;
  const Json report = lab.srtctl({"report", "outputs", "--json"}).json();
  for (const Json& job : report["jobs"].items()) {
    if (job["superseded"] == Json(true)) superseded.push_back(job["id"].text());
  }
  EXPECT_THAT(superseded, ElementsAre("2"));
  EXPECT_EQ(lab.srtctl({"compare", "outputs/2", "outputs/3"}).status, 0);
}

TEST_F(Sweep, ARetriedSearchGoesOnFromItsProbes) {
  // The health check, the trial and the probes at 1 and 2 take eight requests.
  Lab& lab = up(1, 1, {{0, "worker:exit-once=1@11"}});
  const Outcome done = lab.srtctl(apply({"--unset", "benchmark.concurrencies", "--set", "benchmark.search=1-4", "--set",
                                         "benchmark.goodput.e2el=60000", "--retries", "0", "--wait"}));
  ASSERT_EQ(done.status, 1) << done;
  lab.srtctl({"apply", "--resume", "--wait"});
  const Json search = lab.read_json("outputs/2/logs/search.json");
  EXPECT_EQ(search["probes"].items().at(1)["job_id"], Json("1"));
  EXPECT_EQ(verdicts().at(1).points.at(0).concurrency, 4);
}

}  // namespace srtctl::test
