#include "srtctl/plan/plan.hpp"
#include "srtctl/record/verdict.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {

struct StoredJob {
  std::string id;
  std::string name = "recipe";
  double throughput = 800;
  std::string memory_fraction = "0.8";
  std::string driver = "580.1";
  std::string prompt_mode = "text";
  bool simulated = false;
  bool last_is_valid = true;
  double tpot_ms = 10;
  double ttft_ms = 100;
};

class Reports : public Test {
 protected:
  /// A job that measured concurrencies 4 and 8 on two of its node's four GPUs.
  void store(const Path& folder, const StoredJob& job) const {
    const plan::Host host{"node" + job.id, "10.0.0." + job.id};
    plan::Step worker{.name = "agg-0",
                      .kind = plan::StepKind::worker,
                      .role = "agg",
                      .nodes = {host.name},
                      .gpus = {0, 1},
                      .argv = {"serve", "--host=" + host.address, "--dump", "/out/" + job.id + "/x", "--memory",
                               job.memory_fraction}};
    if (job.simulated)
      worker.argv.insert(worker.argv.begin(), {"srtctl", "sim", "--job", "/out", "--step", "agg-0", "--"});
    const plan::Plan plan{.name = job.name,
                          .simulated = job.simulated,
                          .job_id = job.id,
                          .job_directory = "/out/" + job.id,
                          .nodes = 1,
                          .gpus_per_node = 4,
                          .hosts = {host},
                          .steps = {worker},
                          .benchmarks = {{.load = {.isl = 64, .osl = 8}}}};
    record::Verdict verdict{.status = record::Status::completed, .started_at = *parse_number(job.id)};
    for (const int concurrency : {4, 8}) {
      const bool valid = concurrency == 4 || job.last_is_valid;
      verdict.points.push_back({.concurrency = concurrency,
                                .valid = valid,
                                .reasons = valid ? Words{} : Words{"stalled"},
                                .result = "result.json",
                                .output_tokens_per_second = job.throughput,
                                .total_tokens_per_second = 9 * job.throughput,
                                .median_ttft_ms = job.ttft_ms,
                                .median_tpot_ms = job.tpot_ms,
                                .joules_per_output_token = 0.5});
    }
    workspace_.write(folder / "plan.json", dump_json(plan::to_json(plan)));
    workspace_.write(folder / "verdict.json", dump_json(record::to_json(verdict)));
    workspace_.write(folder / "logs/result.json",
                     R"({"p99_ttft_ms": 31.5, "srtctl": {"prompt_mode": ")" + job.prompt_mode + "\"}}");
    workspace_.write(folder / "logs/nodes/n.json", R"({"gpus": [{"driver_version": ")" + job.driver + "\"}]}");
  }

  Workspace workspace_;
};

TEST_F(Reports, FiguresPerGpuDivideByThoseThatWork) {
  store("1", {.id = "1"});
  const Json job = workspace_.srtctl({"report", "1", "--json"}).json()["jobs"].items().at(0);
  const Json& point = job["points"].items().at(0);
  EXPECT_EQ(job["allocated_gpus"], Json(4));
  EXPECT_EQ(point["working_gpus"], Json(2));
  EXPECT_EQ(point["total_tokens_per_second_per_gpu"], Json(3600.0));
  EXPECT_EQ(point["tokens_per_second_per_user"], Json(100.0));
  EXPECT_EQ(point["output_tokens_per_joule"], Json(2.0));
  EXPECT_EQ(point["latencies"]["p99_ttft_ms"], Json(31.5));
}

TEST_F(Reports, EachJobIsFoundOnceThroughFoldersAndASweepsLinks) {
  store("outputs/1", {.id = "1"});
  store("outputs/2", {.id = "2"});
  must(make_directories(workspace_.path("outputs/sweep/jobs")));
  std::filesystem::create_directory_symlink("../../2", workspace_.path("outputs/sweep/jobs/2"));
  const auto count = [&](const std::string& path) {
    return workspace_.srtctl({"report", path, "--json"}).json()["jobs"].items().size();
  };
  EXPECT_EQ(count("outputs"), 2);
  EXPECT_EQ(count("outputs/sweep"), 1);
}

TEST_F(Reports, ResultsOfAnotherClientNeedNoJobAroundThem) {
  workspace_.write(
      "old/logs/sa-bench_isl_64_osl_8/results_concurrency_4_gpus_8_ctx_4_gen_4.json",
      R"({"max_concurrency": 4, "completed": 40, "output_throughput": 700.0, "total_token_throughput": 6400.0})");
  store("1", {.id = "1"});
  const Json comparison = workspace_.srtctl({"compare", "old", "1", "--json"}).json();
  EXPECT_EQ(comparison["points"].items().at(0)["changes"]["total_tokens_per_second_per_gpu"]["base"], Json(800.0));
  EXPECT_EQ(comparison["unmatched"], Json(Words{"64/8 at concurrency 8: was absent, is valid"}));
}

TEST_F(Reports, NamesStayTextInThePageAndTheSpreadsheet) {
  store("1", {.id = "1", .name = "=1+1, </script><b>", .simulated = true});
  ASSERT_EQ(workspace_.srtctl({"report", "1"}).status, 0);
  EXPECT_THAT(workspace_.read("report.html"),
              AllOf(HasSubstr(R"(\u003c/script>\u003cb>)"), Not(HasSubstr("</script><b>"))));
  ASSERT_EQ(workspace_.srtctl({"report", "1", "-o", "tables/all.csv"}).status, 0);
  const std::string table = workspace_.read("tables/all.csv");
  EXPECT_THAT(split_lines(table), ElementsAre(StartsWith("job,name,variant,status,simulated,"),
                                              StartsWith("1,\"'=1+1, </script><b>\",,completed,true,"), _));
}

TEST_F(Reports, WhatIsNoJobIsNamed) {
  store("1", {.id = "1"});
  workspace_.write("1/verdict.json", "{");
  workspace_.write("empty/notes.txt", "text");
  for (const auto& [path, message] : TextMap{{"absent", "absent does not exist"},
                                             {"empty", "empty holds no job"},
                                             {"1", "verdict.json"},
                                             {"empty/notes.txt", "notes.txt"}}) {
    const Outcome outcome = workspace_.srtctl({"report", path});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(Reports, CompareShowsChangesAndWhatDiffersBeyondTheAllocation) {
  store("11", {.id = "11"});
  store("12", {.id = "12",
               .name = "renamed",
               .throughput = 768,
               .memory_fraction = "0.9",
               .driver = "590.2",
               .prompt_mode = "ids",
               .simulated = true});
  const Outcome outcome = workspace_.srtctl({"compare", "11", "12"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("768 (-4.0%)"));
  EXPECT_THAT(outcome.out,
              HasSubstr("What differs:\n  agg --memory: 0.8 -> 0.9\n  node GPU driver: 580.1 -> 590.2\n\n"));
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("different prompt modes: text, and ids"), HasSubstr("the new side is simulated")));

  EXPECT_EQ(workspace_.srtctl({"compare", "11", "12", "--fail-on", "3%"}).status, 1);
  EXPECT_EQ(workspace_.srtctl({"compare", "11", "12", "--fail-on", "5%"}).status, 0);
  EXPECT_EQ(workspace_.srtctl({"compare", "12", "11", "--fail-on", "3%"}).status, 0);
  EXPECT_EQ(workspace_.srtctl({"compare", "11", "12", "--fail-on", "0.03"}).status, 2);
}

TEST_F(Reports, ALostPointFailsTheGateUnlessARetryMeasuredIt) {
  store("base/1", {.id = "1", .name = "a"});
  store("base/2", {.id = "2", .name = "b", .throughput = 100});
  store("new/3", {.id = "3", .name = "b", .throughput = 100});
  store("new/5", {.id = "5", .name = "a", .last_is_valid = false});
  const Words command = {"compare", "base", "new", "--fail-on", "3%", "--json"};
  EXPECT_EQ(workspace_.srtctl(command).json()["failures"],
            Json(Words{"a 64/8 at concurrency 8: was valid, is invalid (stalled)"}));
  store("new/4", {.id = "4", .name = "a"});
  EXPECT_EQ(workspace_.srtctl(command).status, 0);
}

TEST_F(Reports, CompareUsesEveryJobAndSaysWhatItCannotTell) {
  int id = 0;
  const auto store_side = [&](const std::string& side, const std::vector<double>& throughputs) {
    for (const double throughput : throughputs) {
      const std::string name = std::to_string(++id);
      store(Path(side) / name, {.id = name, .throughput = throughput});
    }
  };
  store_side("base", {830, 800, 770});
  store_side("same", {815, 790, 745});
  store_side("slow", {705, 680, 655});
  const auto change = [&](const std::string& side) {
    return workspace_.srtctl({"compare", "base", side, "--json"})
        .json()["points"]
        .items()
        .at(0)["changes"]["output_tokens_per_second"];
  };
  EXPECT_EQ(change("same")["judgement"], Json("cannot_tell"));
  EXPECT_THAT(change("same")["more_runs"].integer(), Optional(Gt(20)));
  EXPECT_EQ(change("slow")["judgement"], Json("worse"));
  // Worked out separately: the logarithms differ by -0.1625 with a standard error of 0.0303, and t is 2.776.
  EXPECT_NEAR(change("slow")["interval_percent"].items().at(1).number().value(), -7.5, 0.1);
  EXPECT_EQ(workspace_.srtctl({"compare", "base", "same", "--fail-on", "2%"}).status, 0);
  EXPECT_EQ(workspace_.srtctl({"compare", "base", "slow", "--fail-on", "2%"}).status, 1);
  EXPECT_THAT(workspace_.srtctl({"compare", "base/1", "same/4"}).out, HasSubstr("the noise is unknown"));
}

TEST_F(Reports, TheFrontIsPrintedAndMarkedAndCanBeLimitedByTtft) {
  store("outputs/1", {.id = "1", .name = "quick", .throughput = 500, .tpot_ms = 5});
  store("outputs/2", {.id = "2", .name = "beaten", .throughput = 400, .tpot_ms = 8});
  store("outputs/3", {.id = "3", .name = "thrifty", .throughput = 900, .tpot_ms = 20, .ttft_ms = 4000});
  EXPECT_THAT(workspace_.srtctl({"report", "outputs"}).out,
              AllOf(ContainsRegex("thrifty +1x2 agg"), HasSubstr("quick"), Not(HasSubstr("beaten"))));
  EXPECT_THAT(workspace_.srtctl({"report", "outputs", "--max-ttft", "500"}).out,
              AllOf(HasSubstr("quick"), Not(HasSubstr("thrifty"))));
  Words optimal;
  const Json report = workspace_.srtctl({"report", "outputs", "--json"}).json();
  for (const Json& job : report["jobs"].items()) {
    if (job["points"].items().at(0)["pareto_optimal"] == Json(true)) optimal.push_back(job["name"].text());
  }
  EXPECT_THAT(optimal, ElementsAre("quick", "thrifty"));
}

TEST_F(Reports, ASweptBatchLimitShowsWhichRoleHoldsEachJobBack) {
  workspace_.write("recipe.yaml", short_recipe() + "sweep: {role: [1, 64]}\n");
  const auto limits = [&](const std::string& role) {
    // On a busy machine the client could not keep a queue in front of a prefill of a few milliseconds.
    workspace_.environment["SRTCTL_SIM"] = role == "prefill" ? "prefill:slow=6" : "";
    const Outcome done = workspace_.srtctl(
        with_edits({"run", "-f", "recipe.yaml", "--simulate", "-o", role},
                   {"benchmark.concurrencies=8", "benchmark.num_prompts_mult=20", "telemetry.enabled=false",
                    "roles." + role + ".args.max-running-requests='{role}'"}));
    EXPECT_EQ(done.status, 0) << done;
    EXPECT_EQ(contains(done.err, "batch-limit"), role == "decode");
    std::map<std::string, std::string> by_value;
    const Json report = workspace_.srtctl({"report", role, "--json"}).json();
    for (const Json& job : report["jobs"].items())
      by_value[dump_json(job["swept"]["role"])] = job["points"].items().at(0)["bottleneck"].text();
    return by_value;
  };
  EXPECT_EQ(limits("prefill").at("1"), "prefill");
  EXPECT_THAT(limits("decode"), UnorderedElementsAre(Pair("1", "decode"), Pair("64", "neither")));
  EXPECT_THAT(workspace_.srtctl({"report", "decode", "--csv"}).out,
              AllOf(HasSubstr(",topology,image,swept.role\r\n"), HasSubstr(",1x4 prefill + 1x4 decode,nvcr")));
}

TEST_F(Reports, AnotherWorkerIsADifferenceButItsAddressesAreNot) {
  workspace_.write("recipe.yaml", short_recipe());
  const Words quick{"telemetry.enabled=false", "benchmark.concurrencies=2"};
  ASSERT_EQ(workspace_.srtctl(with_edits({"run", "-f", "recipe.yaml", "--simulate", "-o", "base"}, quick)).status, 0);
  ASSERT_EQ(workspace_
                .srtctl(with_edits({"run", "-f", "recipe.yaml", "--simulate", "-o", "new", "--set",
                                    "roles.prefill.workers=2", "--set", "roles.prefill.nodes=2"},
                                   quick))
                .status,
            0);
  const std::string differences =
      dump_json(workspace_.srtctl({"compare", "base", "new", "--json"}).json()["differences"]);
  EXPECT_THAT(differences, AllOf(HasSubstr("prefill_workers"), Not(ContainsRegex("PORT|port|ENDPOINTS|_IPS|<node>"))));
}

TEST_F(Reports, RealJobsCarryTheirPageAndCompareFromTheirBundles) {
  workspace_.write("recipe.yaml", short_recipe());
  ASSERT_EQ(workspace_.srtctl({"run", "-f", "recipe.yaml", "--simulate", "-o", "base"}).status, 0);
  workspace_.environment["SRTCTL_SIM"] = "dcgm:throttle=1";
  ASSERT_EQ(
      workspace_.srtctl({"run", "-f", "recipe.yaml", "--simulate", "-o", "new", "--set", "roles.decode.env.TUNED=1"})
          .status,
      0);
  const JobFiles job = only_job(workspace_.path("new"));
  EXPECT_THAT(job.bundled(), Contains("report.html"));
  EXPECT_THAT(must(read_file(job.report())),
              AllOf(HasSubstr(R"("name":"decode-0")"), HasSubstr(R"("reason":"thermal")")));
  EXPECT_EQ(workspace_.srtctl({"report", job.bundle(), "--csv"}).out,
            workspace_.srtctl({"report", "new", "--csv"}).out);

  const Json comparison = workspace_.srtctl({"compare", "base", job.bundle(), "--json"}).json();
  EXPECT_THAT(comparison["points"].items(), SizeIs(2));
  EXPECT_EQ(comparison["differences"], must(parse_json(R"([{"what": "decode $TUNED", "base": null, "new": "1"}])")));
  EXPECT_THAT(dump_json(comparison["warnings"]), HasSubstr("a GPU of the new side was throttled"));
}

}  // namespace srtctl::test
