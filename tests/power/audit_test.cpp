#include "srtctl/power/audit/plausibility.hpp"
#include "srtctl/power/closing.hpp"
#include "srtctl/power/collect/first_manifest.hpp"
#include "srtctl/power/package/cpu_samples.hpp"
#include "srtctl/power/package/health_samples.hpp"
#include "srtctl/power/timeline.hpp"
#include "srtctl/record/window.hpp"
#include "srtctl/results/result_file.hpp"
#include "tests/power/sample_job.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

/// A job of 100 s with two GPUs of 100 W on n0 and two of 200 W on n1. Concurrency 4 is measured from 10 s to 40 s, and
/// 8 from 50 s to 80 s.
class Auditing : public Test {
 protected:
  static constexpr double kEpoch = 1'800'000'000;
  static constexpr const char* kCommit = "0123456789012345678901234567890123456789";

  Auditing() { plan.benchmarks[0].concurrencies = {4, 8}; }

  static std::string result_of(int concurrency) {
    return fmt::format("sa-bench_isl_8_osl_8/results_concurrency_{}_gpus_4_ctx_2_gen_2.json", concurrency);
  }

  void write_samples() const {
    std::string samples = std::string(power::samples_header(3)) + "\r\n";
    std::string health = std::string(power::kHealthHeader) + "\r\n";
    std::string cpu = std::string(power::cpu_samples_header()) + "\r\n";
    for (int second = 0; second <= 100; ++second) {
      for (const std::string host : {"n0", "n1"}) {
        power::append_cpu_rows(
            cpu, kEpoch + second, host,
            {power::kAcpiSource,
             {{0, {90 + cpu_swing * (second % 2 - 0.5), 40}}, {1, {100 + cpu_swing * (second % 2 - 0.5), 50}}}});
        for (int gpu = 0; gpu < 2; ++gpu) {
          const double watts = host == "n0" ? 100 : 200;
          power::GpuReading reading{
              gpu, fmt::format("{}-{}", host, gpu), watts, 90, {}, {1980, 3996, 1000, 60, 0, watts * second * 1000}};
          if (!alter(host, second, reading)) continue;
          const std::string stamp = fmt::format("{},{},{}", kEpoch + second, second, host);
          power::append_sample_row(samples, 3, stamp, reading);
          power::append_health_row(health, stamp, reading);
        }
      }
    }
    space.write("job/logs/power/samples.csv", samples);
    space.write("job/logs/power/gpu_health.csv", health);
    if (!has_cpu_leg) return;
    space.write("job/logs/power/cpu/samples.csv", cpu);
    space.write("job/logs/power/cpu/cpu_manifest.json", R"({"nodes": {"n0": {}, "n1": {}}})");
  }

  void write_point(int concurrency, double start) const {
    space.write("job/logs/" + result_of(concurrency), dump_json(Json::Object{{"max_concurrency", concurrency},
                                                                             {"benchmark_start_time_unix", start},
                                                                             {"benchmark_end_time_unix", start + 30},
                                                                             {"duration", 30.0},
                                                                             {"completed", 10},
                                                                             {"total_input_tokens", 3000},
                                                                             {"total_output_tokens", 9000},
                                                                             {"output_throughput", 300},
                                                                             {"total_token_throughput", 400}}));
    must(record::write_window(package.windows(), {.benchmark_type = "custom",
                                                  .result_path = result_of(concurrency),
                                                  .concurrency = concurrency,
                                                  .benchmark_start_time_unix = start,
                                                  .benchmark_end_time_unix = start + 30,
                                                  .duration = 30,
                                                  .status = record::WindowStatus::completed}));
  }

  void write_job() const {
    write_samples();
    write_point(4, kEpoch + 10);
    write_point(8, kEpoch + 50);
    must(write_json_file(space.path("job/plan.json"), to_json(plan)));
    Json manifest = power::first_manifest(plan);
    manifest.set("producer_git_commit", kCommit);
    must(power::close_package(package, manifest, true));
    space.write("agg.json", R"({"hw": "é", "avg_power_w": 1, "ratio": 2.0})");
  }

  Outcome audit_result(const Words& more = {}) const {
    Words words{"power",
                "audit",
                "--bench-result",
                "job/logs/" + result_of(4),
                "--agg-result=agg.json",
                "--prefill-gpus=2",
                "--decode-gpus=2",
                "--power-dir=job/logs/power",
                "--logs-root=job/logs",
                "--expected-producer-sha",
                kCommit,
                "--validation-result=out/sidecar.json",
                "--require-power"};
    append(words, more);
    return space.srtctl(words);
  }

  Json audit_job() const { return space.srtctl({"power", "audit", "job", "--json"}).json(); }
  Json sidecar() const { return space.read_json("out/sidecar.json"); }
  void replace_in(const Path& file, std::string_view from, std::string_view to) const {
    space.write(file, replace_all(space.read(file), from, to));
  }

  Workspace space;
  power::Package package{space.path("job/logs/power"), space.path("job/logs"), results::read_result_summary};
  plan::Plan plan = sample_plan(2, 9401, {0, 1});
  bool has_cpu_leg = false;
  double cpu_swing = 2;
  /// Changes a reading. If it returns false, the reading is dropped.
  std::function<bool(const std::string&, int, power::GpuReading&)> alter = [](auto&&...) { return true; };
};

TEST_F(Auditing, PatchesTheAggregateAndKeepsTheRestOfIt) {
  write_job();

  EXPECT_THAT(audit_result(), FieldsAre(0, "GPU power is valid: 600.0 W in all, 2.000 J per output token\n", ""));

  EXPECT_THAT(space.read("agg.json"),
              StartsWith("{\n  \"hw\": \"\\u00e9\",\n  \"ratio\": 2.0,\n  \"power_metric_schema_version\": 2,\n"
                         "  \"power_valid\": 1,\n  \"avg_power_w\": 150.0,\n"));
  const Json aggregate = space.read_json("agg.json");
  EXPECT_EQ(aggregate["p90_total_gpu_power_w"], Json(600.0));
  EXPECT_EQ(aggregate["prefill_joules_per_input_token"], Json(2.0));
  EXPECT_EQ(aggregate["decode_joules_per_output_token"], Json(1.333333));
  EXPECT_FALSE(aggregate.contains("cpu_power_valid") || aggregate.contains("simulated") || sidecar().contains("cpu"));
}

TEST_F(Auditing, NamesEachWayInWhichFilesWereChanged) {
  struct Case {
    Path file;
    std::string from, to, reason, detail;
  };
  const std::string samples = "job/logs/power/samples.csv";
  const std::string window = "job/logs/power/windows/" + Path(result_of(4)).filename().native();
  const Case cases[] = {
      {samples, "20,n0,0,n0-0,100.0", "20,n0,0,n0-0,-1", "package_recompute_invalid",
       "line 82 of samples.csv has `-1` as its power_w"},
      {samples, ",20,n0,0,", ",19,n0,0,", "package_recompute_invalid", "n0 GPU 0 has two rows for scrape 19"},
      {samples, "020,20,n0,0,", "002,20,n0,0,", "package_recompute_invalid", "timestamp_non_monotonic"},
      {samples, ",20,n1,1,n1-1", ",20,n1,1,other", "package_recompute_invalid", "n1 GPU 1 changed its UUID"},
      {samples, "schema_version", "\uFEFFschema_version", "package_recompute_invalid", "byte-order mark"},
      {"job/logs/power/manifest.json", kCommit, "f", "producer_commit_mismatch", "written by commit \"f\""},
      {"job/logs/power/manifest.json", "\"decode\"", "\"encode\"", "manifest_malformed", "a worker_role is \"encode\""},
      {window, "\"sa-bench_", "\"../sa-bench_", "window_for_result_missing", "measurement_window_result_path_invalid"},
      {"job/logs/" + result_of(4), "9000", "9000.0", "invalid_output_token_count",
       "total_output_tokens is not a whole number"},
  };
  for (const Case& change : cases) {
    write_job();
    replace_in(change.file, change.from, change.to);

    EXPECT_THAT(audit_result(), FieldsAre(1, HasSubstr(change.detail), ""));
    EXPECT_THAT(sidecar()["reasons"].items(), Contains(Json(change.reason))) << change.to;
    EXPECT_FALSE(space.read_json("agg.json").contains("avg_power_w"));
  }
}

TEST_F(Auditing, RefusesAnotherTopologyAndMissingFlags) {
  write_job();

  EXPECT_THAT(audit_result({"--decode-gpus=4"}),
              FieldsAre(1, HasSubstr("has 2 prefill and 2 decode GPUs, not 2 prefill and 4 decode"), ""));
  EXPECT_THAT(space.srtctl({"power", "audit", "--bench-result=r.json"}), FieldsAre(2, "", HasSubstr("--agg-result")));
}

TEST_F(Auditing, AGapSpoilsOnePointAndTheOthersKeepTheirFigures) {
  has_cpu_leg = true;
  alter = [](const std::string& host, int second, auto&) { return host != "n1" || second < 60 || second > 63; };
  write_job();

  const Json job = audit_job();

  EXPECT_EQ(job["publishable"], Json(false));
  EXPECT_EQ(job["points"].items()[0]["metrics"]["total_gpu_energy_j"], Json(18000.0));
  EXPECT_THAT(job["points"].items()[1]["reasons"].items(),
              Contains(Json("n1 GPU 0 has no sample for 5.00 s from 2027-01-15 08:00:59 UTC")));
  EXPECT_EQ(job["points"].items()[1]["avg_total_cpu_power_w"], Json(380.0));
  EXPECT_EQ(audit_result().status, 1);
  EXPECT_EQ(space.read_json("agg.json")["cpu_power_valid"], Json(1));
  EXPECT_EQ(space.read_json("agg.json")["avg_total_cpu_rail_power_w"], Json(180.0));
  EXPECT_THAT(
      power::read_timeline(package).traces,
      Contains(FieldsAre("n1", "decode", 2, SizeIs(97), Each(400), ElementsAre(FieldsAre(kEpoch + 59, kEpoch + 64)))));
}

TEST_F(Auditing, LosingOverOneSampleInTwentyBlocksPublicationWithoutAnyGap) {
  alter = [](const std::string&, int second, auto&) { return second != 20 && second != 30; };
  write_job();

  const Json job = audit_job();

  EXPECT_EQ(job["points"].items()[0]["reasons"], Json(Words{"n0 GPU 0 lost 2 of 30 samples"}));
  EXPECT_EQ(job["points"].items()[1]["power_valid"], Json(true));
}

TEST_F(Auditing, ABadCpuLegLeavesTheGpuVerdictAlone) {
  has_cpu_leg = true;
  write_job();
  replace_in("job/logs/power/cpu/samples.csv", "n1,acpi,CPU1:cpuSidePowerUsageW,1,",
             "n1,acpi,CPU2:cpuSidePowerUsageW,2,");

  EXPECT_EQ(audit_result().status, 0);
  EXPECT_EQ(audit_result({"--expected-cpu-source=acpi"}).status, 1);
  EXPECT_EQ(sidecar()["power_valid"], Json(true));
  EXPECT_EQ(sidecar()["cpu"]["reason_codes"], Json(Words{"cpu_socket_count_mismatch"}));
}

TEST_F(Auditing, NoticesWattsThatWereEditedAfterTheJob) {
  write_job();
  replace_in("job/logs/power/samples.csv", ",200.0,", ",150.0,");

  EXPECT_THAT(space.srtctl({"power", "audit", "job"}),
              FieldsAre(1, HasSubstr("samples.csv has changed since the package was closed"), ""));
}

TEST_F(Auditing, FlagsACappedGpuAndACounterThatDisagrees) {
  alter = [](const std::string& host, int second, power::GpuReading& reading) {
    if (host == "n1" && reading.index == 1 && second > 50)
      reading.health = {1575, 3996, 700, 60, 4, reading.health.energy_mj};
    if (host == "n0" && reading.index == 0 && second >= 50) *reading.health.energy_mj *= 1.2;
    if (host == "n0" && reading.index == 0) reading.watts += second % 2 == 0 ? 1 : -1;
    return true;
  };
  write_job();

  const Json job = audit_job();

  EXPECT_EQ(job["publishable"], Json(true));
  EXPECT_THAT(job["points"].items()[0]["notes"].items(), IsEmpty());
  EXPECT_EQ(job["points"].items()[1]["notes"],
            Json(Words{"n1 GPU 1 was throttled (power cap) for 100 % of the window, down to 1575 MHz",
                       "n1 GPU 1 had an SM clock of 1575 MHz, its peers 1980 MHz",
                       "n1 GPU 1 had a power limit of 700 W, its peers 1000 W",
                       "the energy counter of n0 GPU 0 says 3600 J, its samples 3000 J"}));
  const Json health = space.read_json("job/logs/power/gpu_health.json");
  EXPECT_EQ(health["points"].items()[1]["gpus"].items()[3]["throttled_seconds"]["power cap"], Json(30.0));
  EXPECT_THAT(power::read_timeline(package).throttling,
              ElementsAre(FieldsAre("n1", 1, "power cap", FieldsAre(kEpoch + 50, kEpoch + 100))));
}

TEST_F(Auditing, ReadingsThatNoWorkingGpuGivesAreNoMeasurement) {
  using Change = std::function<void(int second, power::GpuReading&)>;
  const auto updates_every = [](int period) {
    return [period](int second, power::GpuReading& gpu) {
      const int updates = second / period;
      gpu.watts += updates % 2;
      gpu.health.energy_mj = 1 + 100'000.0 * updates * period;
    };
  };
  const std::tuple<const char*, Change, std::string> cases[] = {
      {"a dead sensor", [](int, auto& gpu) { gpu.watts = 0; }, "read 0 W"},
      {"one that dies", [](int second, auto& gpu) { gpu.watts *= second < 70; }, "read 0 W"},
      {"milliwatts", [](int, auto& gpu) { gpu.watts *= 1000; }, "read 100000 W"},
      {"kilowatts", [](int second, auto& gpu) { gpu.watts = 1.2 + second % 2; }, "on average"},
      {"a frozen page", [](int, auto& gpu) { gpu.health.energy_mj = 5; }, "energy counter that stood still"},
      {"one that freezes", [](int second, auto& gpu) { gpu.health.energy_mj = 1e5 * std::min(second, 60); },
       "stood still for 40 s"},
      {"frozen, without a counter", [](int, auto& gpu) { gpu.health = {}; }, "the same reading for 100 s"},
      {"a steady GPU whose counter agrees", [](int, auto&) {}, ""},
      {"no counter on this GPU", [](int second, auto& gpu) { gpu.watts += second % 2, gpu.health.energy_mj = 0; }, ""},
      {"a slow sensor", updates_every(10), ""},
      {"one slower than the window", updates_every(45), ""},
  };
  for (const auto& [what, change, doubt] : cases) {
    alter = [&, &change = change](const std::string& host, int second, power::GpuReading& reading) {
      if (host == "n0" && reading.index == 1) change(second, reading);
      return true;
    };
    write_job();
    const Json job = audit_job();
    const Json& point = job["points"].items().at(1);
    EXPECT_EQ(job["publishable"], Json(doubt.empty())) << what;
    EXPECT_EQ(point["power_valid"], Json(doubt.empty())) << what;
    EXPECT_THAT(dump_json(point["reasons"]), HasSubstr(doubt)) << what;
  }
}

TEST_F(Auditing, ACpuSocketThatReadsNothingOrNeverMovesGivesNoCpuPower) {
  has_cpu_leg = true;
  cpu_swing = 0;
  write_job();
  EXPECT_THAT(dump_json(audit_job()["points"].items().at(0)["notes"]),
              HasSubstr("no CPU power: n0 socket 0 gave the same reading"));
  EXPECT_THAT(power::doubt_about_socket({{0, 1}, {90, 0}}, {0, 1}), Optional(HasSubstr("read 0 W")));
}

TEST_F(Auditing, EveryOutputOfASimulatedPackageSaysSo) {
  plan.simulated = true;
  write_job();

  EXPECT_THAT(audit_result().out, HasSubstr("simulated"));
  EXPECT_THAT(space.srtctl({"power", "audit", "job"}).out, HasSubstr("simulated"));
  for (const char* file :
       {"agg.json", "out/sidecar.json", "job/logs/power/manifest.json", "job/logs/power/gpu_health.json"}) {
    EXPECT_EQ(space.read_json(file)["simulated"], Json(true)) << file;
  }
}

TEST_F(Auditing, WritesAnArtifactThatPassesTheAuditOnItsOwn) {
  write_job();
  for (const char* name : {"RUNNER_TYPE", "IMAGE", "MODEL_PREFIX", "FRAMEWORK", "PRECISION", "SPEC_DECODING", "DISAGG",
                           "ISL", "OSL", "PREFILL_TP", "PREFILL_EP", "PREFILL_DP_ATTN", "PREFILL_NUM_WORKERS",
                           "DECODE_TP", "DECODE_EP", "DECODE_DP_ATTN", "DECODE_NUM_WORKERS"}) {
    space.environment[name] = "1";
  }
  space.environment.update({{"RESULT_FILENAME", "R"}, {"POWER_PRODUCER_SHA", kCommit}});

  ASSERT_THAT(space.srtctl({"power", "audit", "job", "--artifact-dir", "."}), FieldsAre(0, _, ""));

  const std::string name = "R_sa-bench_isl_8_osl_8_conc8_gpus_4_ctx_2_gen_2.json";
  const std::string aggregate = space.read("power_audit_R/agg_" + name);
  const std::string validation = space.read("power_audit_R/power_validation_" + name);
  EXPECT_THAT(aggregate, AllOf(HasSubstr("\"tput_per_gpu\": 100.0"), HasSubstr("\"joules_per_output_token\": 2.0")));
  EXPECT_EQ(space
                .run({"env", "-C", "power_audit_R", srtctl_program(), "power", "audit", "--bench-result", name,
                      "--agg-result", "agg_" + name, "--prefill-gpus=2", "--decode-gpus=2", "--require-power"})
                .status,
            0);
  EXPECT_EQ(space.read("power_audit_R/agg_" + name), aggregate);
  EXPECT_EQ(space.read("power_audit_R/power_validation_" + name), validation);
  EXPECT_THAT(space.srtctl({"power", "audit", "job", "--artifact-dir", "."}), FieldsAre(1, "", HasSubstr("exists")));
}

}  // namespace srtctl::test
