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
};

class Reports : public Test {
 protected:
  /// A job that measured concurrencies 4 and 8 on two of its node's four GPUs.
  void store(const Path& folder, const StoredJob& job) const {
    const plan::Host host{"node" + job.id, "10.0.0." + job.id};
    const plan::Step worker{.name = "agg-0",
                            .kind = plan::StepKind::worker,
                            .role = "agg",
                            .nodes = {host.name},
                            .gpus = {0, 1},
                            .argv = {"serve", "--host=" + host.address, "--dump", "/out/" + job.id + "/x", "--memory",
                                     job.memory_fraction}};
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
                                .median_tpot_ms = 10,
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
  EXPECT_THAT(workspace_.srtctl(command).out,
              HasSubstr("has 2 measurements of a 64/8 at concurrency 4; the latest, in job 5, counts"));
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
