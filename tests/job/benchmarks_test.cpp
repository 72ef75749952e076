// Several benchmarks, and repeats, on one load of a simulated model.

#include "tests/support/jobs.hpp"

namespace srtctl::test {

class ListedBenchmarks : public Test {
 protected:
  Outcome run(const std::string& list, const Words& edits = {}) {
    space_.write("recipe.yaml", short_recipe() + "benchmarks:\n" + list);
    return space_.srtctl(with_edits({"run", "-f", "recipe.yaml", "--simulate", "--unset", "benchmark"}, edits));
  }
  static std::string native(const std::string& name, int isl = 64) {
    return fmt::format("  - {{name: {}, type: sa-bench, isl: {}, osl: 64, concurrencies: [2], num_prompts_mult: 3}}\n",
                       name, isl);
  }
  JobFiles job() const { return only_job(space_.path("outputs")); }
  Words outcomes() const {
    Words words;
    for (const auto& benchmark : job().read_verdict().benchmarks) {
      words.push_back(fmt::format("{} {}{}", benchmark.name, name_of(benchmark.status),
                                  benchmark.cause ? " " + benchmark.cause->kind.to_text() : ""));
    }
    return words;
  }

  Workspace space_;
};

TEST_F(ListedBenchmarks, EachKeepsItsOwnResultsAndPowerAtTheSameConcurrency) {
  const Outcome done =
      run(native("first") + native("again") + native("long", 512) + "  - {name: score, type: gsm8k}\n");
  ASSERT_EQ(done.status, 0) << done;
  EXPECT_THAT(outcomes(), ElementsAre("first completed", "again completed", "long completed", "score completed"));
  const auto points = job().read_verdict().points;
  ASSERT_THAT(points, AllOf(SizeIs(3), Each(Field(&record::Point::joules_per_output_token, Optional(Gt(0))))));
  EXPECT_THAT(points[1].result, StartsWith("benchmarks/again/sa-bench_isl_64_osl_64/results_concurrency_2_"));
  EXPECT_THAT(job().log("benchmarks/long/benchmark-rollup.json"), HasSubstr("512"));
  EXPECT_THAT(job().events_of_type("healthy"), SizeIs(1));
  EXPECT_THAT(job().bundled(), Contains("logs/benchmarks/score/benchmark.out"));
  EXPECT_EQ(space_.srtctl({"power", "audit", job().root}).status, 0);

  ASSERT_EQ(space_.srtctl({"wait", job().root, "--export", "out"}).status, 0);
  EXPECT_EQ(space_.read_json("out/long/simulated_LOGS/power/manifest.json")["publication_valid"], Json(false))
      << "it is simulated";
  EXPECT_THAT(list_folder(space_.path("out/long/simulated_LOGS/power/windows")), SizeIs(1));
}

TEST_F(ListedBenchmarks, OneThatFailsOrHangsCostsTheOthersNothing) {
  const Outcome done =
      run("  - {name: broken, type: custom, command: 'echo mine > $SRT_LOG_DIR/note; exit 3'}\n"
          "  - {name: silent, type: custom, command: sleep 600, stall_timeout_seconds: 1}\n"
          "  - {name: chatty, type: custom, command: 'while echo $SECONDS; do sleep 0.1; done', timeout_seconds: 1}\n" +
              native("last"),
          {"telemetry.enabled=false"});
  EXPECT_EQ(done.status, 1) << done;
  EXPECT_THAT(outcomes(), ElementsAre("broken failed benchmark-failed", "silent failed benchmark-hung",
                                      "chatty failed step-timeout", "last completed"));
  EXPECT_THAT(job().read_verdict().points, ElementsAre(Field(&record::Point::valid, true)));
  EXPECT_EQ(job().log("benchmarks/broken/note"), "mine\n");
}

TEST_F(ListedBenchmarks, AServerThatDiesIsTheCauseAndTheRestAreNotRun) {
  space_.environment["SRTCTL_SIM"] = "decode-0:exit=1@serving";
  const Outcome done =
      run("  - {name: waits, type: custom, command: sleep 600}\n" + native("later"), {"telemetry.enabled=false"});
  EXPECT_EQ(job().cause().step, "decode-0") << done;
  EXPECT_EQ(outcomes().at(1), "later not_run");
}

TEST_F(ListedBenchmarks, MistakesInTheListAreRefused) {
  for (const auto& [list, message] : TextMap{{native("a") + native("A"), "another benchmark is called `A`"},
                                             {native("../up"), "letters, digits"},
                                             {"  - {type: gsm8k}\n" + native("a"), "needs a `name`"},
                                             {"  - {name: serve}\n", "ends by itself"},
                                             {native("a") + native("b", 9000), "requests have up to 9000"},
                                             {"  []\n", "takes 1 to 100"}}) {
    EXPECT_THAT(run(list).err, HasSubstr(message));
  }
  space_.write("both.yaml", short_recipe() + "benchmarks:\n" + native("a"));
  const Outcome both = space_.srtctl({"validate", "both.yaml"});
  EXPECT_THAT(both.out + both.err, HasSubstr("not both"));
}

TEST(Repeats, AConcurrencyThatIsListedTwiceIsKeptTwiceWithItsPower) {
  const Workspace space;
  const Outcome done = space.srtctl(
      {"run", "-f", space.write("recipe.yaml", short_recipe()), "--simulate", "--set", "benchmark.concurrencies=2x2"});
  ASSERT_EQ(done.status, 0) << done;
  const auto points = only_job(space.path("outputs")).read_verdict().points;
  ASSERT_THAT(points, AllOf(SizeIs(2), Each(Field(&record::Point::gpu_watts, Optional(Gt(0))))));
  EXPECT_THAT(points[0].result, StartsWith("sa-bench_isl_1024_osl_64/"));
  EXPECT_EQ(points[1].result, "repeat_2/" + points[0].result);
  EXPECT_THAT(done.out, ContainsRegex("95 % intervals:\n.*\n +2 +2 +[0-9.]+ ± "));
}

}  // namespace srtctl::test
