// Rows from `matrix apply` to their export. Jobs without --simulate have stand-ins for vLLM, the exporter and AgentX.

#include "tests/inferencex/project.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {

class RowsInLab : public LabTest {
 protected:
  void prepare() override {
    Lab& lab = lab_.emplace(2);
    write_later_project(lab, "power: true, ");
    for (const Path& file : list_folder(source_root() / "tests/inferencex/stand_ins"))
      lab.add_to_image("/usr/local/bin" / file.filename(), must(read_file(file)));
    lab.write("benchmarks/srt_agentic.sh", "exec agentx\n");
    lab.write("configs/srt-recipes/telemetry-dcgm.yaml",
              "telemetry: {enabled: true, required: true, collect_interval_ms: 250, dcgm_exporter: {container_image: "
              "'example/dcgm:1'}}\n");
    lab.environment["RESULT_FILENAME"] = "R";
  }

  Outcome apply(const std::string& key, const Words& more = {"--no-evals"}) {
    Words words{"matrix", "apply", key, "--wait", "--export", "."};
    append(words, more);
    ++jobs_;
    return lab_->srtctl(words);
  }
  JobFiles job() const { return {{lab_->path("outputs") / std::to_string(jobs_)}}; }
  Words exported() const {
    const Json receipt = lab_->read_json(".srtctl-export");
    Words names;
    for (const Json& name : receipt["names"].items()) names.push_back(name.text());
    return names;
  }

  std::optional<Lab> lab_;
  int jobs_ = 0;
};

TEST_F(RowsInLab, AnAgentxRowIsExportedWithValidPower) {
  lab_->write("utils/srt-slurm/configs/theirs.sh", "");
  lab_->write("utils/srt-slurm/configs/both.sh", "exit 1\n");
  lab_->write("multi/configs/both.sh", "touch /configs/written\n");
  const Outcome done = apply("agent", {"--no-evals", "--set", "setup_script=both.sh"});
  ASSERT_EQ(done.status, 0) << done;

  const record::Point point = job().read_verdict().points.at(0);
  EXPECT_TRUE(point.valid);
  EXPECT_EQ(point.output_tokens_per_second, 200);
  EXPECT_EQ(point.median_ttft_ms, 250);
  EXPECT_EQ(point.median_tpot_ms, 12.5);
  EXPECT_EQ(point.failed_requests, 1);
  EXPECT_NEAR(point.gpu_watts.value(), 8 * 500, 40);
  EXPECT_THAT(point.notes, Contains("the acceptance length was fixed at 2.49"));
  EXPECT_THAT(lab_->srtctl({"report", job().root, "--json"}).out, AllOf(HasSubstr("3200"), HasSubstr("fixed at 2.49")));

  EXPECT_THAT(exported(),
              UnorderedElementsAre("R_conc4.json", "LOGS", "power-producer-sha.txt", "multinode_server_logs.tar.gz"));
  const Json aggregate = lab_->read_json("R_conc4.json");
  EXPECT_EQ(aggregate["power_valid"], Json(1));
  EXPECT_NEAR(aggregate["avg_power_w"].number().value(), 500, 5);
  EXPECT_EQ(aggregate["unknown"], "kept");
  EXPECT_EQ(lab_->read_json("LOGS/agentic/conc_4/power_validation.json")["power_valid"], Json(true));
  EXPECT_EQ(lab_->read_json("LOGS/power/manifest.json")["samples_schema_version"], Json(1));

  EXPECT_THAT(job().log("node01_agg_w0.out"),
              HasSubstr(R"("folder": "/infmax-workspace", "configs": ["both.sh", "theirs.sh", "written"])"));
  EXPECT_FALSE(path_exists(lab_->path("multi/configs/written")));
}

TEST_F(RowsInLab, AnAgentxRunThatWentWrongIsNotPublished) {
  const auto cause_of = [&](const std::string& trouble) {
    EXPECT_EQ(apply("agent-1", {"--no-evals", "--set", "benchmark.env.TROUBLE=" + trouble}).status, 1) << trouble;
    EXPECT_FALSE(job().read_verdict().points.at(0).valid) << trouble;
    EXPECT_THAT(exported(), Not(Contains("R.json"))) << trouble;
    return job().cause();
  };
  EXPECT_EQ(cause_of("no-files").kind, record::Fault::no_result);
  EXPECT_THAT(cause_of("errors").evidence, HasSubstr("failed_requests"));
  EXPECT_THAT(cause_of("no-success").evidence, HasSubstr("failed_requests"));
  EXPECT_THAT(cause_of("coverage").summary, HasSubstr("status 1"));

  ASSERT_EQ(apply("agent-1").status, 0);
  EXPECT_THAT(exported(),
              UnorderedElementsAre("R.json", "results", "LOGS", "server.log", "srt-single-node-logs.tar.gz"));
  EXPECT_TRUE(path_exists(lab_->path("results/aiperf_artifacts/profile_export_aiperf.json")));
}

TEST_F(RowsInLab, AFixedLengthRowIsExportedWithWhatTheValidatorNeeds) {
  lab_->write("benchmarks/multi_node/srt_fixed_sequence.sh", R"sh(python3 - <<'END'
import json, os, time
start = time.time()
time.sleep(2)
times = {"benchmark_start_time_unix": start, "benchmark_end_time_unix": start + 2, "duration": 2.0}
result = {"model_id": "toy", "max_concurrency": 4, "completed": 40, "total_input_tokens": 900, "total_output_tokens": 100}
name = "sa-bench_isl_{ISL}_osl_{OSL}/results_concurrency_4_gpus_8_ctx_8_gen_0.json".format(**os.environ)
os.mkdir("/logs/" + os.path.dirname(name))
json.dump(result | times | {"output_throughput": 50, "total_token_throughput": 500}, open("/logs/" + name, "w"))
window = {"schema_version": 1, "benchmark_type": "custom", "concurrency": 4, "status": "completed", "reason": None}
window |= {"result_path": name, "clock_source": "head_node_unix_clock"}
json.dump(window | times, open(os.environ["SRT_MEASUREMENT_WINDOW_DIR"] + "/" + os.path.basename(name), "w"))
END
)sh");
  const Outcome done = apply("fixed");
  ASSERT_EQ(done.status, 0) << done;
  const std::string result = "R_sa-bench_isl_8192_osl_1024_conc4_gpus_8.json";
  EXPECT_EQ(lab_->read_json("agg_" + result)["power_valid"], Json(1));
  EXPECT_THAT(lab_->read("LOGS/power/samples.csv"), HasSubstr(",power_w\r\n1,"));
  const std::string pin(trim(lab_->read("power-producer-sha.txt")));
  const Outcome audited =
      lab_->srtctl({"power", "audit", "--bench-result", result, "--agg-result", "agg_" + result, "--prefill-gpus", "0",
                    "--decode-gpus", "0", "--aggregate-gpus", "8", "--expected-producer-sha", pin, "--require-power"});
  EXPECT_EQ(audited.status, 0) << audited;
}

TEST_F(RowsInLab, AnEvalIsJudgedByTheProjectsThresholds) {
  lab_->write("infx/evals/thresholds.yaml", "default: {gsm8k: 0.9}\nmodels: {toy: {gsm8k: 0.7}}\n");
  lab_->write("benchmarks/single_node/srt_eval.sh", R"sh(cd "$(dirname "$0")/../.."
[[ -z $SCORE ]] || echo '{"results": {"gsm8k": {"exact_match,strict": '$SCORE', "exact_match_stderr,strict": 0.01}}}' >results_1.json
echo '{"conc": 4}' >meta_env.json
)sh");
  const auto score = [&](const std::string& value) {
    return apply("agent-1", {"--all-evals", "--set", "environment.SCORE='" + value + "'"});
  };
  const Outcome passed = score("0.75");
  EXPECT_EQ(passed.status, 0) << passed;
  EXPECT_THAT(passed.out, HasSubstr("gsm8k exact_match,strict 0.7500"));
  EXPECT_THAT(exported(), IsSupersetOf({"results_1.json", "meta_env.json"}));

  EXPECT_EQ(score("0.65").status, 1);
  EXPECT_EQ(job().cause().kind, record::Fault::eval_failed);
  EXPECT_THAT(job().cause().summary, HasSubstr("0.6500 is below 0.7"));
  EXPECT_EQ(score("").status, 1) << "the earlier job's scores lie in the root";
  EXPECT_EQ(job().cause().kind, record::Fault::no_result);
}

TEST_F(RowsInLab, SimulatedClientsLeaveTheFilesOfTheRealOnes) {
  lab_->write("benchmarks/srt_agentic.sh", "exit 1\n");
  const std::string long_name(190, 'R');
  lab_->environment["RESULT_FILENAME"] = long_name;
  for (const auto& [key, file] :
       TextMap{{"agent", "_conc4.json"}, {"agent-1", ".json"}, {"fixed", "_conc4_gpus_8.json"}, {"fixed-1", ".json"}}) {
    const Outcome done = apply(key, {"--no-evals", "--simulate"});
    ASSERT_EQ(done.status, 0) << done;
    const record::Point point = job().read_verdict().points.at(0);
    EXPECT_GT(point.output_tokens_per_second, 0) << key;
    EXPECT_EQ(point.gpu_watts.has_value(), !key.ends_with("-1")) << key;
    EXPECT_THAT(exported(), AllOf(Each(StartsWith("simulated_")),
                                  Contains(AllOf(StartsWith("simulated_" + long_name), EndsWith(file)))));
  }
  const Outcome scored = apply("agent", {"--all-evals", "--simulate"});
  EXPECT_EQ(scored.status, 0) << scored;
}

}  // namespace srtctl::test
