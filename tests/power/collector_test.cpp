#include "srtctl/power/collector.hpp"

#include "srtctl/base/sha256.hpp"
#include "srtctl/net/http_server.hpp"
#include "srtctl/power/closing.hpp"
#include "srtctl/record/window.hpp"
#include "srtctl/results/layout.hpp"
#include "srtctl/results/power.hpp"
#include "tests/power/sample_job.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

/// A real collector, and two exporters on its loop whose answers a test can change.
class Collecting : public Test {
 protected:
  using Exchange = std::shared_ptr<net::HttpExchange>;

  struct FakeExporter {
    std::string page;
    std::function<bool()> hangs = [] { return false; };
    std::vector<Exchange> held;
    int answers = 0;
    std::unique_ptr<net::HttpServer> server;
  };

  Collecting() {
    plan.telemetry->interval_s = Seconds(0.05);
    for (int i = 0; i < 2; ++i) {
      FakeExporter& exporter = exporters[i];
      exporter.page = dcgm_family(plan.hosts[i].name, "DCGM_FI_DEV_POWER_USAGE", 100 * (i + 1)) +
                      "cpu_power_acpi_watts{type=\"total\",socket=\"0\"} 90\n"
                      "cpu_power_acpi_watts{type=\"grace\",socket=\"1\"} 95\n";
      exporter.server =
          must(net::HttpServer::listen(loop, plan.hosts[i].address, port, [&exporter](const Exchange& exchange) {
            if (exporter.hangs()) return exporter.held.push_back(exchange);
            ++exporter.answers;
            exchange->respond(200, "text/plain", exporter.page);
          }));
    }
  }

  void start() {
    must(make_directories(job.logs()));
    must(write_json_file(job.plan(), to_json(plan)));
    collector = must(power::Collector::start(
        loop, plan, package(),
        {.on_ready = [this](const auto& shortfalls) { ready = shortfalls; },
         .on_warning = [this](const std::string& host,
                              const std::string& text) { warnings.push_back(host + ": " + text); },
         .on_exporter_down = [this](const std::string& step,
                                    const std::string& host) { down.push_back(step + "@" + host); }}));
    collector->exporters_launched();
  }

  void run_until(const std::function<bool()>& condition) {
    Timer slice(loop);
    for (const Instant begun = now(); !condition(); loop.run()) {
      if (since(begun) > Seconds(60)) throw std::runtime_error("what the test waits for did not happen");
      slice.after(Seconds(0.005), [this] { loop.stop(); });
    }
  }

  void start_until_ready() {
    start();
    run_until([&] { return ready.has_value(); });
  }

  /// Marks a window of a millisecond, so that a loaded machine cannot make it lose samples.
  void measure(record::WindowStatus status = record::WindowStatus::completed) {
    record::Window window{.benchmark_type = "custom",
                          .result_path = "c4.json",
                          .concurrency = 4,
                          .benchmark_start_time_unix = unix_now() - 0.001,
                          .status = status};
    if (status == record::WindowStatus::completed) {
      window.benchmark_end_time_unix = window.benchmark_start_time_unix + 0.001;
      window.duration = 0.001;
    }
    must(write_json_file(job.logs() / "c4.json",
                         Json::Object{{"max_concurrency", 4},
                                      {"benchmark_start_time_unix", window.benchmark_start_time_unix},
                                      {"benchmark_end_time_unix", window.benchmark_end_time_unix},
                                      {"duration", window.duration},
                                      {"completed", 4},
                                      {"total_input_tokens", 40},
                                      {"total_output_tokens", 6}}));
    must(record::write_window(job.logs() / "power/windows", window));
  }

  power::Package package() { return results::package_of(plan, job, files); }

  /// Why the package may not be published.
  Words finish() {
    std::optional<power::Outcome> outcome;
    collector->finish([&](power::Outcome result) {
      outcome = std::move(result);
      collector.reset();
    });
    run_until([&] { return outcome.has_value(); });
    if (outcome->audit) append(outcome->faults, outcome->audit->all_reasons());
    return outcome->faults;
  }

  Json manifest() const { return space.read_json("job/logs/power/manifest.json"); }
  std::string samples() const { return space.read("job/logs/power/samples.csv"); }

  Workspace space;
  record::JobDirectory job{space.path("job")};
  int port = free_port();
  plan::Plan plan = sample_plan(2, port, {0, 1});
  results::ResultFiles files;
  EventLoop loop;
  FakeExporter exporters[2];
  std::unique_ptr<power::Collector> collector;
  std::optional<std::vector<power::Shortfall>> ready;
  Words warnings;
  Words down;
};

TEST_F(Collecting, WritesAPackageThatTheAuditAccepts) {
  plan.telemetry->interval_s = Seconds(1.5);
  plan.telemetry->cpu = plan.telemetry->gpu;
  plan.steps.back().image = space.write("exporter.sqsh", "an image");
  start_until_ready();
  ASSERT_TRUE(ready->empty());
  EXPECT_EQ(manifest()["status"], Json("running"));
  EXPECT_THAT(samples(), HasSubstr(",0,n1,1,GPU-000000n1-0000-0000-0000-000000000001,200.0,,,\r\n"));
  measure();

  EXPECT_THAT(finish(), IsEmpty());

  EXPECT_EQ(manifest()["samples_sha256"].text(), sha256(samples()));
  EXPECT_EQ(manifest()["dcgm_exporter"]["container_image_sha256"].text(), sha256("an image"));
  EXPECT_THAT(manifest()["observed_devices"].items(), SizeIs(4)) << "GPUs that no worker uses are left out";
  std::vector<results::Point> points{{{.concurrency = 4, .valid = true}}};
  results::add_power(plan, power::audit_job(package()), points);
  EXPECT_TRUE(points[0].valid);
  EXPECT_THAT(points[0].gpu_watts, Optional(DoubleNear(600, 1e-6)));
  EXPECT_THAT(points[0].cpu_watts, Optional(DoubleNear(370, 1e-6)));
  EXPECT_THAT(points[0].joules_per_output_token, Optional(DoubleNear(0.1, 1e-4)));
  EXPECT_EQ(space.srtctl({"power", "audit", "job", "--expected-cpu-source", "acpi"}).status, 0);
}

TEST_F(Collecting, AsksAgainWithinATickWhenARequestIsLost) {
  plan.telemetry->interval_s = Seconds(600);
  plan.telemetry->request_timeout_s = Seconds(600);
  exporters[0].hangs = [&] { return exporters[0].held.empty(); };

  start_until_ready();

  EXPECT_TRUE(ready->empty());
  EXPECT_THAT(samples(), HasSubstr(",0,n0,0,"));
}

TEST_F(Collecting, ReportsAGapWhileItLastsAndKeepsPollingTheOtherHost) {
  plan.telemetry->request_timeout_s = Seconds(0.5);
  start_until_ready();
  exporters[0].hangs = [] { return true; };

  run_until([&] { return !warnings.empty(); });
  EXPECT_THAT(warnings[0], StartsWith("n0: a gap in the power samples"));
  const int answers = exporters[1].answers;
  run_until([&] { return exporters[1].answers > answers + 3; });
  measure();
  exporters[0].hangs = [] { return false; };
  run_until([&] { return contains(warnings.back(), "from n0 are back"); });

  EXPECT_THAT(finish(), Contains(StartsWith("concurrency 4: n0 GPU 0 has no sample for")));
  EXPECT_THAT(manifest()["reason_codes"].items(),
              IsSupersetOf({Json("endpoint_timeout"), Json("sample_gap_exceeded")}));
}

TEST_F(Collecting, SaysWhichHostLacksWhatAtStartUp) {
  plan.telemetry->startup_timeout_s = Seconds(2);
  exporters[1].page = dcgm_family("n1", "DCGM_FI_DEV_BOARD_POWER_WATTS", 1);

  start_until_ready();

  ASSERT_EQ(ready->size(), 1U);
  EXPECT_EQ(ready->front().host, "n1");
  EXPECT_THAT(
      ready->front().text,
      HasSubstr("n1 has no power for GPU 0, 1: its page has no DCGM_FI_DEV_POWER_USAGE; this exporter has renamed it"));
  EXPECT_THAT(finish(), Not(IsEmpty()));
  EXPECT_EQ(manifest()["status"], Json("failed"));
}

TEST_F(Collecting, AHungExporterIsNotBlamedOnAHostWhoseNameIsAPrefixOfItsOwn) {
  plan.telemetry->startup_timeout_s = Seconds(2);
  plan.hosts[0].name = "n1";
  plan.hosts[1].name = "n10";
  for (plan::Step& step : plan.steps) {
    for (std::string& node : step.nodes) node = node == "n0" ? "n1" : "n10";
  }
  exporters[1].hangs = [] { return true; };

  start_until_ready();

  EXPECT_THAT(*ready, ElementsAre(Field(&power::Shortfall::host, "n10")));
}

TEST_F(Collecting, GoesOnWithoutASensorThatIsNotRequired) {
  plan.telemetry->required = false;
  start();
  collector->exporter_lost("dcgm", "n1");

  run_until([&] { return ready.has_value(); });

  EXPECT_TRUE(ready->empty());
  EXPECT_THAT(warnings, ElementsAre("n1: n1 has lost its exporter, step dcgm"));
  EXPECT_THAT(finish(), Not(IsEmpty()));
  EXPECT_THAT(samples(), Not(HasSubstr(",n1,"))) << "what still answers on that port is a stranger";
  std::vector<results::Point> points{{{.concurrency = 4, .valid = true}}};
  results::add_power(plan, power::audit_job(package()), points);
  EXPECT_TRUE(points[0].valid);
  EXPECT_THAT(points[0].notes, ElementsAre("no power: the benchmark marked no window"));
}

TEST_F(Collecting, AsksForARestartAndRecordsALossForGood) {
  start_until_ready();
  exporters[1].server.reset();
  exporters[1].hangs = [&] { return exporters[1].held.clear(), true; };

  run_until([&] { return exporters[1].held.clear(), !down.empty(); });
  collector->exporter_lost("dcgm", "n1");

  EXPECT_THAT(down, ElementsAre("dcgm@n1"));
  EXPECT_THAT(finish(), Contains("a GPU exporter ended and could not be restarted"));
  EXPECT_EQ(manifest()["status"], Json("incomplete"));
}

TEST_F(Collecting, MarksARunningWindowInterruptedOnlyOnceTheBenchmarkIsReaped) {
  plan.telemetry->required = false;
  for (const bool reaped : {true, false}) {
    std::filesystem::remove_all(job.root);
    ready.reset();
    start_until_ready();
    measure(record::WindowStatus::running);
    if (reaped) collector->benchmark_reaped();

    EXPECT_THAT(finish(), Not(IsEmpty()));
    EXPECT_EQ(space.read_json("job/logs/power/windows/c4.json")["status"], Json(reaped ? "interrupted" : "running"));
  }
}

TEST_F(Collecting, AnUnsynchronisedClockBlocksPublication) {
  start_until_ready();
  collector->clock_not_synchronised("n1");
  measure();

  EXPECT_THAT(finish(), Contains(HasSubstr("not known to be synchronised: [\"n1\"]")));
}

TEST_F(Collecting, ClosesAPackageWhoseCollectorWasKilledButNotOneThatIsInUse) {
  start_until_ready();
  must(power::close_abandoned_package(package()));
  EXPECT_EQ(manifest()["status"], Json("running"));
  const Json running = manifest();
  collector.reset();
  EXPECT_EQ(manifest()["status"], Json("incomplete"));

  must(write_json_file(job.logs() / "power/manifest.json", running));
  space.write("job/logs/power/samples.csv", samples() + "3,17900");
  must(power::close_abandoned_package(package()));

  EXPECT_EQ(manifest()["publication_valid"], Json(false));
  EXPECT_THAT(manifest()["reason_codes"].items(),
              AllOf(Contains(Json("collector_interrupted")), Not(Contains(Json("samples_csv_malformed")))));
}

TEST_F(Collecting, RecordsTheChangesOfEngineMetricsWithoutAPowerPackage) {
  plan.telemetry = {.engine_metrics =
                        plan::EngineMetrics{.interval_s = Seconds(0.02), .pages = {{"worker-n0", "n0", port}}}};
  exporters[0].page = "running{model=\"a,b\"} 1\nsize 8\n";
  start_until_ready();
  run_until([&] { return exporters[0].answers > 2; });
  exporters[0].page = "running{model=\"a,b\"} 2\nsize 8\n";
  const int answers = exporters[0].answers;
  run_until([&] { return exporters[0].answers > answers + 1; });

  EXPECT_THAT(finish(), IsEmpty());
  const std::string table = space.read("job/logs/tachometer/engine_metrics.csv");
  EXPECT_THAT(split_lines(table), ElementsAre(_, EndsWith(R"(,worker-n0,n0,running,"model=""a,b""",1)"),
                                              EndsWith(",size,,8"), EndsWith(",2")));
  EXPECT_FALSE(path_exists(job.logs() / "power"));
}

}  // namespace srtctl::test
