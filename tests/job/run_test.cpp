// Whole jobs on this machine, through `srtctl run --simulate`.

#include <csignal>

#include "srtctl/net/http_client.hpp"
#include "srtctl/net/http_server.hpp"
#include "srtctl/plan/plan.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {

class LocalJob : public Test {
 protected:
  LocalJob() { space_.write("recipe.yaml", short_recipe()); }

  Words command(const Words& edits = {}) const {
    return with_edits({"run", "-f", "recipe.yaml", "--simulate", "-o", space_.path("outputs")}, edits);
  }
  Outcome run(const std::string& faults, const Words& edits = {}) {
    space_.environment["SRTCTL_SIM"] = faults;
    return space_.srtctl(command(edits));
  }
  JobFiles job() const { return only_job(space_.path("outputs")); }
  void TearDown() override { EXPECT_THAT(processes_mentioning(space_.path("outputs")), IsEmpty()); }

  Workspace space_;
};

TEST_F(LocalJob, TheQuickstartGivesATableAndABundle) {
  const Outcome done = space_.srtctl({"run", "-f", source_root() / "recipes/quickstart.yaml", "--simulate"});
  ASSERT_EQ(done.status, 0) << done;
  EXPECT_THAT(done.out, AllOf(HasSubstr("simulated"), HasSubstr("J/token"), HasSubstr(job().bundle().native())));
  EXPECT_THAT(done.err, AllOf(HasSubstr("starting decode-0"), Not(HasSubstr("error"))));
  // A busy machine may pause an exporter between two points. The job is right to warn of that.
  for (const std::string_view line : split_lines(done.err)) {
    EXPECT_TRUE(!contains(line, "warning") || contains(line, "power samples")) << line;
  }

  const record::Verdict verdict = job().read_verdict();
  EXPECT_TRUE(verdict.simulated);
  ASSERT_EQ(verdict.points.size(), 3U);
  for (const record::Point& point : verdict.points) {
    EXPECT_TRUE(point.valid && point.cpu_watts && point.median_ttft_ms && point.median_tpot_ms);
    EXPECT_NEAR(*point.joules_per_output_token * *point.output_tokens_per_second / *point.gpu_watts, 1, 0.02);
  }
  EXPECT_GT(verdict.points.back().gpu_watts, verdict.points.front().gpu_watts);
  EXPECT_EQ(job().power_manifest()["publication_valid"], Json(true));
  EXPECT_THAT(job().bundled(),
              IsSupersetOf({"config.yaml", "plan.json", "events.jsonl", "verdict.json", "report.html",
                            "recipe.lock.yaml", "logs/node01_prefill_w0.out", "logs/node02_decode_w0.out",
                            "logs/power/samples.csv", "logs/power/cpu/samples.csv", "logs/benchmark-rollup.json"}));
}

TEST_F(LocalJob, LogsPrintsEveryByteOfALongLineAndOfAnUnfinishedOne) {
  ASSERT_EQ(run("").status, 0);
  const std::string log = "first\n" + std::string(9 * kMebibyte, '#') + "\nunfinished";
  space_.write(job().job_log(job().root.filename()), log);
  EXPECT_TRUE(space_.srtctl({"logs", job().root}).out == log + "\n");
}

TEST_F(LocalJob, TwoRunsAtOnceDoNotCollide) {
  Words with_json = command();
  with_json.emplace_back("--json");
  const auto first = space_.start_srtctl(with_json);
  const auto second = space_.start_srtctl(with_json);
  const Json one = first->wait().json();
  const Json other = second->wait().json();
  EXPECT_EQ(one["status"], Json("completed"));
  EXPECT_EQ(other["status"], Json("completed"));
  EXPECT_NE(one["output_dir"], other["output_dir"]);
}

TEST_F(LocalJob, AWorkerThatEndsWithZeroFailsTheJobAndKeepsTheEvidence) {
  const Outcome done = run("decode-0:say=goodbye for now,decode-0:exit=0@3");
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, AllOf(HasSubstr("decode-0 exited with status 0 on node02"), HasSubstr("| goodbye for now")));
  EXPECT_EQ(job().cause().step, "decode-0");
  EXPECT_THAT(job().bundled(), Contains("logs/node02_decode_w0.out"));
}

TEST_F(LocalJob, TheClusterFileExtendsTheSignatures) {
  space_.write("srtslurm.yaml",
               "log_signatures:\n  - {text: link flap, kind: fabric, retry: elsewhere, help: call the admins}\n");
  run("prefill-0:say=mlx5_2: link flap detected,prefill-0:exit=9");
  const record::Cause cause = job().cause();
  EXPECT_EQ(std::tuple(cause.kind.to_text(), cause.node, cause.help),
            std::tuple("fabric", "node01", "call the admins"));
  EXPECT_EQ(cause.retry, record::Retry::elsewhere);
  EXPECT_THAT(cause.evidence, HasSubstr("link flap detected"));
}

TEST_F(LocalJob, AFatalMarkerEndsAWorkerThatWouldHang) {
  run("decode-0:say=rank 3 wedged,decode-0:hang", {"health_check.extra_fatal_log_patterns=['rank \\d+ wedged']"});
  EXPECT_EQ(job().cause().kind.to_text(), "fatal-log-line");
  EXPECT_THAT(job().cause().evidence, HasSubstr("rank 3 wedged"));
}

TEST_F(LocalJob, AnExporterThatDiesIsRestarted) {
  const Outcome done = run("dcgm@node02:exit-once=1@2");
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job().events_of_type("step_restarted"), ElementsAre(Field(&record::Event::node, "node02")));
}

TEST_F(LocalJob, ALostExporterSpoilsOnlyTheTelemetry) {
  const Outcome done = run("dcgm@node02:exit=1", {"telemetry.required=false"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(done.out, HasSubstr("giving up"));
  EXPECT_THAT(job().read_verdict().points,
              Each(AllOf(Field(&record::Point::valid, true), Field(&record::Point::gpu_watts, std::nullopt))));
  EXPECT_EQ(job().power_manifest()["publication_valid"], Json(false));
}

TEST_F(LocalJob, RequiredSensorsThatNeverAnswerEndTheJobWhileTheWeightsLoad) {
  EXPECT_EQ(run("dcgm@node02:exit=1,worker:load=600").status, 1);
  EXPECT_EQ(job().cause().node, "node02");
  EXPECT_EQ(job().cause().phase, record::Phase::startup);
}

TEST_F(LocalJob, CtrlCKeepsFinishedPointsAndLeavesNoProcess) {
  // The 60th request belongs to the second point, which therefore lasts until the signal comes.
  space_.environment["SRTCTL_SIM"] = "prefill-0:ignore-term,decode-0:stall@60";
  const auto running = space_.start_srtctl(command({"benchmark.concurrencies=[1, 16]"}));
  ASSERT_TRUE(job().eventually_has_a_point());
  running->signal(SIGINT);
  ASSERT_TRUE(job().eventually_has_event("step_ended", "decode-0"));
  running->signal(SIGINT);
  EXPECT_EQ(running->wait().status, 1);
  const record::Verdict verdict = job().read_verdict();
  EXPECT_EQ(verdict.status, record::Status::cancelled);
  EXPECT_THAT(verdict.points, ElementsAre(Field(&record::Point::valid, true), Field(&record::Point::valid, false)));
  EXPECT_THAT(job().bundled(), Contains("verdict.json"));
}

TEST_F(LocalJob, ASupervisorThatIsKilledTakesItsStepsAlong) {
  space_.environment["SRTCTL_SIM"] = "decode-0:hang";
  const auto running = space_.start_srtctl(command());
  ASSERT_TRUE(job().eventually_has_event("sensors_ready"));
  running->signal(SIGKILL);
  running->wait();
  EXPECT_TRUE(eventually([&] { return processes_mentioning(space_.path("outputs")).empty(); }));
  EXPECT_THAT(space_.srtctl({"wait", job().root}).out, HasSubstr("[supervisor-lost]"));
}

TEST_F(LocalJob, ASupervisorThatIsKilledLeavesItsTeardownToRun) {
  space_.write(
      "recipe.yaml",
      "{schema: 2, name: a, model: {path: 'hf:a/b', container: image, precision: fp8}, resources: {gpus_per_node: 0},\n"
      " engine: {type: custom, command: 'sh -c \"exec sleep 600\" {port}'}, roles: {agg: {nodes: 1, workers: 1}},\n"
      " host_setup: {teardown: ['touch undone']}}\n");
  const auto running = space_.start_srtctl({"run", "-f", "recipe.yaml"});
  ASSERT_TRUE(job().eventually_has_event("step_started", "agg-0")) << running->err();
  running->signal(SIGKILL);
  EXPECT_TRUE(eventually(
      [&] { return path_exists(space_.path("undone")) && processes_mentioning(space_.path("outputs")).empty(); }));
}

TEST_F(LocalJob, ARestartPolicyBringsAWorkerBack) {
  const Outcome done =
      run("decode-0:exit-once=3", {"roles.decode.restart.policy=on-failure", "roles.decode.restart.backoff_seconds=0"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_TRUE(path_exists(job().logs() / "node02_decode_w0.out.1"));
  EXPECT_THAT(job().log("worker_restarts.json"), HasSubstr("decode-0 exited with status 3"));
}

TEST_F(LocalJob, AWorkerThatIsNotCriticalMayEndOnceTheJobServes) {
  const Words edits{"roles.decode.workers=2",
                    "roles.decode.nodes=2",
                    "roles.decode.critical=false",
                    "benchmark.type=custom",
                    "benchmark.command=until grep -q step_ended \"$SRT_LOG_DIR/../events.jsonl\"; do sleep 0.05; done",
                    "telemetry.enabled=false"};
  space_.write("recipe.yaml", replace_all(short_recipe(), "  isl: 1024\n  osl: 64\n  num_prompts_mult: 3\n", ""));
  const Outcome done = run("decode-1:exit=1@serving", edits);
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job().read_verdict().warnings,
              ElementsAre(HasSubstr("decode-1 exited with status 1"), StartsWith("nothing was measured")));
}

TEST_F(LocalJob, ServeOnlyServesUntilItIsStopped) {
  Words words = command();
  words.emplace_back("--serve-only");
  const auto running = space_.start_srtctl(words);
  ASSERT_TRUE(job().eventually_has_event("healthy"));
  const std::string address = must(read_json_file(job().plan()))["health"]["address"].text();
  EXPECT_THAT(space_.run({"curl", "--silent", "http://" + address + ":8000/v1/models"}).out, HasSubstr("Qwen3-8B"));
  running->signal(SIGTERM);
  running->wait();
  EXPECT_FALSE(path_exists(job().logs() / "benchmark.out"));
  EXPECT_THAT(job().read_verdict().points, IsEmpty());
}

TEST_F(LocalJob, WhatIsMeasuredByHandAgainstASimulatedServerSaysSo) {
  Words words = command();
  words.emplace_back("--serve-only");
  const auto serving = space_.start_srtctl(words);
  ASSERT_TRUE(eventually([&] { return contains(serving->err(), "serving at"); })) << serving->err();
  const plan::Plan plan = must(plan::read_plan(job().plan()));
  const Outcome measured = space_.srtctl({"bench", "--url", net::http_url(plan.health.address, plan.health.port),
                                          "--model", plan.served_model, "--prompt-mode=ids", "--vocab-size=9",
                                          "--isl=8", "--osl=4", "--concurrencies=1", "-o", "by-hand"});
  EXPECT_THAT(measured.out, HasSubstr("concurrency 1 (simulated)")) << measured;
  EXPECT_THAT(space_.srtctl({"report", "by-hand", "--json"}).out, HasSubstr(R"("simulated": true)"));
  serving->signal(SIGINT);
  serving->wait();
}

TEST_F(LocalJob, TheEvalFollowsTheBenchmarkOrReplacesIt) {
  for (const std::string variable : {"RUN_EVAL", "EVAL_ONLY"}) {
    Workspace space;
    space.environment[variable] = "true";
    const Outcome done = space.srtctl({"run", "-f", space.write("recipe.yaml", short_recipe()), "--simulate"});
    EXPECT_EQ(done.status, 0) << done;
    const JobFiles files = only_job(space.path("outputs"));
    EXPECT_TRUE(path_exists(files.logs() / "eval.out"));
    EXPECT_EQ(path_exists(files.logs() / "benchmark.out"), variable == "RUN_EVAL");
    EXPECT_EQ(path_exists(files.logs() / "power"), variable == "RUN_EVAL");
  }
}

TEST_F(LocalJob, ACustomScriptMarksItsOwnWindows) {
  space_.write("recipe.yaml", replace_all(short_recipe(), "  isl: 1024\n  osl: 64\n  num_prompts_mult: 3\n", ""));
  const Outcome done =
      run("", {"benchmark.type=custom",
               "benchmark.command=for c in 2 4; do \"$SRTCTL_BIN\" window --concurrency $c -- "
               "curl -sf http://$SRT_FRONTEND_HOST:$SRT_FRONTEND_PORT/v1/models -o /logs/models.json; done"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job().log("models.json"), HasSubstr("Qwen3-8B"));
  EXPECT_THAT(job().read_verdict().points, AllOf(SizeIs(2), Each(Field(&record::Point::gpu_watts, Optional(Gt(0))))));
}

TEST_F(LocalJob, TheNativeClientServesAsACustomCommand) {
  space_.write("recipe.yaml", replace_all(short_recipe(), "  isl: 1024\n  osl: 64\n  num_prompts_mult: 3\n", ""));
  const std::string command =
      "benchmark.command=$SRTCTL_BIN bench --url http://$SRT_FRONTEND_HOST:$SRT_FRONTEND_PORT --model Qwen/Qwen3-8B "
      "--prompt-mode ids --vocab-size 1000 --isl 64 --osl 64 --concurrencies 2x4 -o ";
  const Outcome done = run("", {"benchmark.type=custom", command + "$SRT_LOG_DIR/mine"});
  EXPECT_EQ(done.status, 0) << done;
  const auto points = job().read_verdict().points;
  ASSERT_THAT(points, AllOf(SizeIs(2), Each(Field(&record::Point::joules_per_output_token, Optional(Gt(0))))));
  EXPECT_THAT(job().log(points[0].result), HasSubstr("\"simulated\": true"));

  const Outcome astray = run("", {"benchmark.type=custom", command + "$SRT_LOG_DIR/.."});
  EXPECT_THAT(astray.out + astray.err, HasSubstr("would get no power figures"));
}

TEST_F(LocalJob, TheStatusApiHearsOfEachStageAndOneThatHangsDelaysNothing) {
  EventLoop loop;
  std::vector<Json> heard;
  std::vector<std::shared_ptr<net::HttpExchange>> hung;
  const auto server =
      must(net::HttpServer::listen(loop, "127.0.0.1", 0, [&](const std::shared_ptr<net::HttpExchange>& exchange) {
        if (exchange->path().starts_with("/hang")) return hung.push_back(exchange);
        EXPECT_EQ(exchange->header("Authorization"), "Bearer status-secret");
        heard.push_back(must(parse_json(exchange->body())));
        exchange->respond(200, "application/json", "{}");
      }));
  space_.environment["SRTCTL_STATUS_TOKEN"] = "status-secret";
  Words argv{srtctl_program()};
  append(argv, command({fmt::format("reporting.status.endpoints=['http://127.0.0.1:{0}/hang', 'http://127.0.0.1:{0}/']",
                                    server->port())}));
  const process::Capture job(loop, {argv, space_.environment, space_.root()}, Seconds(120),
                             [&](const Result<process::Output>& output) {
                               EXPECT_TRUE(output && output->exit.ok());
                               loop.stop();
                             });
  loop.run();
  Words stages;
  for (const Json& body : heard) stages.push_back(body["status"].text() + "/" + body["stage"].text());
  EXPECT_THAT(stages, ElementsAre("starting/starting", "starting/head_infrastructure", "workers/workers",
                                  "frontend/frontend", "benchmark/benchmark", "completed/cleanup"));
}

TEST_F(LocalJob, AFullDiskEndsTheJobAndLeavesNoFileHalfWritten) {
  // The second point begins only when the disk is full.
  space_.write("recipe.yaml", replace_all(short_recipe(), "  isl: 1024\n  osl: 64\n  num_prompts_mult: 3\n", ""));
  space_.environment["FULL"] = space_.path("full");
  space_.environment["POINTS"] =
      "point() { $SRTCTL_BIN bench --url http://$SRT_FRONTEND_HOST:$SRT_FRONTEND_PORT --model Qwen/Qwen3-8B "
      "--prompt-mode ids --vocab-size 1000 --isl 64 --osl 64 --concurrencies $1 -o $SRT_LOG_DIR/mine; }; "
      "point 2; until test -e $FULL; do sleep 0.02; done; point 4";
  const std::string script = fmt::format(
      "mkdir disk && mount -t tmpfs -o size=$(($(stat -c %s {0}) + 100000000)) disk disk || exit 77\n"
      "{0} run -f recipe.yaml --simulate -o disk --set benchmark.type=custom --set \"benchmark.command=$POINTS\" &\n"
      "job=$!\n"
      "until grep -qs completed disk/*/logs/power/windows/*; do kill -0 $job || exit; sleep 0.02; done\n"
      "rows() {{ cat disk/*/logs/power/samples.csv | wc -l; }}; at_its_end=$(rows)\n"
      "until (($(rows) > at_its_end + 24)); do sleep 0.02; done\n"  // Three scrapes of eight GPUs close the window.
      "cat /dev/zero >disk/.filler; touch $FULL; wait $job; echo \"status $?\"\n"
      "rm disk/.filler; {0} bundle create disk/local-* --json >created.json && cp -r disk outputs\n",
      srtctl_program());
  const Outcome done = space_.run({"unshare", "--user", "--map-root-user", "--mount", "bash", "-c", script});
  if (done.status == 77 || done.err.starts_with("unshare:")) GTEST_SKIP() << "skipped: a small disk needs namespaces";
  EXPECT_THAT(done.out, HasSubstr("status 1")) << done;
  EXPECT_TRUE(job().read_verdict().points.at(0).valid) << done;
  for (const std::string& name : job().bundled()) {
    EXPECT_TRUE(!name.ends_with(".json") || read_json_file(job().root / name)) << name;
    EXPECT_THAT(name, Not(EndsWith(".tmp")));
  }
}

TEST_F(LocalJob, ItsIdNamesItToEveryCommandAndItsRecipeCopiesAreNoRecipes) {
  ASSERT_EQ(run("").status, 0);
  const std::string id = job().root.filename();
  for (const Words& words : std::vector<Words>{{"status"},
                                               {"report", id, "--csv"},
                                               {"compare", id, id},
                                               {"bundle", "verify", id},
                                               {"power", "audit", id}}) {
    const Outcome outcome = space_.srtctl(words);
    EXPECT_EQ(outcome.status, 0) << outcome;
  }
  EXPECT_THAT(space_.srtctl({"validate", "."}).out, HasSubstr("1 file, 1 variant"));
  for (const Words& words :
       std::vector<Words>{{"report", id, "-o", "recipe.yaml"}, {"bundle", "create", id, "-o", "recipe.yaml"}})
    EXPECT_EQ(space_.srtctl(words).status, 2);
  EXPECT_EQ(space_.read("recipe.yaml"), short_recipe());
}

}  // namespace srtctl::test
