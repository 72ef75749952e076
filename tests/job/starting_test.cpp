// What shortens a job's start: containers side by side, weights that are read ahead, and kept kernels.

#include "tests/support/container_job.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {

/// Goes before the stand-in engine. It says what it finds in its caches, and then "compiles" and "tunes".
constexpr std::string_view kCompilingEngine = R"(
import os, pathlib, sys
cache = pathlib.Path(os.environ.get("TRITON_CACHE_DIR", "/tmp/triton"))
print("found in", cache, sorted(path.name for path in cache.glob("*")), flush=True)
cache.mkdir(parents=True, exist_ok=True)
for name in [sys.argv[sys.argv.index("--disaggregation-mode") + 1] + ".cubin", "k.autotune.json", "build.lock"]:
    if not (cache / name).exists():
        (cache / name).write_text("x" * 100000)
)";

class Starting : public LabTest {
 protected:
  void prepare() override {
    Lab& lab = lab_.emplace(2);
    lab.write("recipe.yaml", prepare_container_job(lab));
    const std::string recipe = lab.read("recipe.yaml");
    lab.write("custom.yaml", recipe.substr(0, recipe.find("benchmark:")) + "benchmark: {type: custom}\n");
    cluster_ = lab.read("srtslurm.yaml");
    install_stand_in_dynamo(lab, kCompilingEngine);
  }
  JobFiles submit(const Words& edits) {
    Words words{"apply", "-f", "recipe.yaml", "--unset=telemetry"};
    const auto names_a_command = [](const std::string& edit) { return edit.starts_with("benchmark.command="); };
    if (std::ranges::any_of(edits, names_a_command)) words[2] = "custom.yaml";
    const Outcome submitted = lab_->srtctl(with_edits(words, edits));
    EXPECT_EQ(submitted.status, 0) << submitted;
    return {{lab_->path("outputs") / std::to_string(++jobs_)}};
  }
  void expect_end(int status = 0) const {
    const Outcome done = lab_->srtctl({"wait", std::to_string(jobs_)});
    EXPECT_EQ(done.status, status) << done;
  }
  JobFiles apply(const Words& edits = {}, int status = 0) {
    JobFiles job = submit(edits);
    expect_end(status);
    return job;
  }
  /// "TYPE STEP" for each of the job's events.
  static Words events_of(const JobFiles& job) {
    Words order;
    for (const record::Event& event : record::read_events(job))
      order.push_back(fmt::format("{} {}", name_of(event.type), event.step));
    return order;
  }
  void set_in_cluster_file(const std::string& line) { lab_->write("srtslurm.yaml", cluster_ + line + "\n"); }
  std::vector<Path> archives() const { return list_folder(lab_->path("kernels/0")); }

  std::optional<Lab> lab_;
  std::string cluster_;
  int jobs_ = 0;
};

TEST_F(Starting, ContainersStartTogetherAndProgramsInTheirOrder) {
  lab_->environment["ENROOT_LAB_START_GATE"] = lab_->gate();
  const JobFiles job = submit({"benchmark.command=test -e /logs/server_ready.json"});
  ASSERT_TRUE(job.eventually_has_event("step_held", "benchmark")) << job.own_log();
  lab_->open_gate();
  expect_end();
  const Words order = events_of(job);
  const auto position = [&](const std::string& what) {
    EXPECT_THAT(order, Contains(what));
    return std::ranges::find(order, what) - order.begin();
  };
  for (const std::string step : {"decode-0", "frontend-0", "benchmark"}) {
    EXPECT_LT(position("step_held " + step), position("container_started etcd"));
    EXPECT_GT(position("step_started " + step), position("step_ready etcd"));
  }
  EXPECT_GT(position("step_started benchmark"), position("healthy "));
}

TEST_F(Starting, TheContainersOfLaterBenchmarksStartBeforeAnythingIsMeasured) {
  std::string recipe = lab_->read("recipe.yaml");
  recipe.erase(recipe.find("benchmark:"));
  recipe += "benchmarks:\n";
  for (const char* name : {"a", "b", "c", "d"})
    recipe += fmt::format("- {{name: {0}, type: custom, command: 'echo {0} >>/configs/order'}}\n", name);
  lab_->write("recipe.yaml", recipe);
  const JobFiles job = submit({"benchmarks[2].env.ENROOT_LAB_START_GATE=" + lab_->gate()});
  ASSERT_TRUE(job.eventually_has_event("healthy")) << job.own_log();
  lab_->open_gate();
  expect_end();
  EXPECT_EQ(lab_->read("configs/order"), "a\nb\nc\nd\n");
  const Words order = events_of(job);
  const auto first_turn = std::ranges::find(order, "step_started benchmark.a");
  EXPECT_THAT(Words(order.begin(), first_turn),
              IsSupersetOf({"container_started benchmark.b", "container_started benchmark.c"}));
  EXPECT_THAT(Words(first_turn, order.end()), Contains("container_started benchmark.d"));
}

TEST_F(Starting, AProgramWhoseTurnNeverComesIsNeverRun) {
  lab_->add_to_image("/usr/local/bin/never-listens", "#!/bin/sh\nexit 3\n");
  const JobFiles job = apply({"services=[{name: store, command: [never-listens], start: before_workers, critical: "
                              "true, readiness: {port: 7777}}]"},
                             1);
  EXPECT_EQ(job.cause().step, "store");
  EXPECT_THAT(job.read_verdict().warnings, Not(Contains(HasSubstr("was killed"))));
  EXPECT_THAT(lab_->unpacked_containers(), IsEmpty());
  EXPECT_FALSE(path_exists(job.logs() / "seen_decode.json"));
}

TEST_F(Starting, ABenchmarksBrokenImageEndsTheJobBeforeTheLoad) {
  lab_->make_image_file("bare.sqsh");
  lab_->write("bare.sqsh.d/etc/no-shell", "");
  const JobFiles job = submit({"roles.decode.env.ENROOT_LAB_START_GATE=" + lab_->gate(), "benchmark.command=echo",
                               "benchmark.container_image=./bare.sqsh"});
  ASSERT_TRUE(job.eventually_has_event("failure")) << job.own_log();
  lab_->open_gate();
  expect_end(1);
  EXPECT_EQ(job.cause().step, "benchmark");
  EXPECT_THAT(job.cause().evidence, HasSubstr("failed to execute: /bin/sh"));
  EXPECT_THAT(job.events_of_type("healthy"), IsEmpty());
}

TEST_F(Starting, WeightsAreReadAheadIfTheyFit) {
  const Path weights = lab_->write("weights/model.safetensors", "");
  std::filesystem::resize_file(weights, 100'000'000);
  lab_->write("weights/pytorch_model.bin", "the same in another format");
  set_in_cluster_file("read_weights_ahead: always");
  EXPECT_THAT(apply().log("read_ahead_node02.out"), StartsWith("read 0.1 of 0.1 GB of weights ahead"));
  std::filesystem::resize_file(weights, 8'000'000'000'000);
  EXPECT_THAT(apply().log("read_ahead_node01.out"), StartsWith("the weights were not read ahead: they have 8000.0 GB"));
  set_in_cluster_file("read_weights_ahead: never");
  EXPECT_FALSE(path_exists(apply().logs() / "read_ahead_node01.out"));
}

TEST_F(Starting, KernelsAreKeptForTheNextJobAndTuningIsNot) {
  set_in_cluster_file("kernel_cache: {dir: kernels}");
  const JobFiles cold = apply();
  EXPECT_EQ(cold.read_verdict().kernel_cache, "cold");
  EXPECT_THAT(cold.log("node02_decode_w0.out"), HasSubstr("found in /srtctl-kernels/triton_cache_dir []"));
  const JobFiles warm = apply();
  EXPECT_EQ(warm.read_verdict().kernel_cache, "warm");
  EXPECT_THAT(warm.log("node02_decode_w0.out"), HasSubstr("['decode.cubin']"));
  for (const char* log : {"node01_prefill_w0.out", "node01_prefill_w1.out"})
    EXPECT_THAT(warm.log(log), HasSubstr("['prefill.cubin']"));
  EXPECT_THAT(archives(), SizeIs(2));
  EXPECT_THAT(lab_->leftover_processes(), IsEmpty());
  EXPECT_THAT(lab_->srtctl({"compare", "1", "2"}).out, HasSubstr("different kernel caches: cold, and warm"));

  EXPECT_THAT(apply({"roles.decode.env.TRITON_CACHE_DIR=/tmp/own"}).log("node02_decode_w0.out"),
              HasSubstr("found in /tmp/own []"));
  lab_->make_image_file("other.sqsh");
  EXPECT_EQ(apply({"roles.decode.container=./other.sqsh"}).read_verdict().kernel_cache, "partly warm");
}

TEST_F(Starting, TheKernelCacheIsBoundedAndKeepsTuningOnRequest) {
  // Each of the two roles leaves a little over 200 kB.
  set_in_cluster_file("kernel_cache: {dir: kernels, keep_tuning: true, max_gigabytes: 0.0005}");
  apply({"benchmark.command=exit 1"}, 1);
  EXPECT_THAT(archives(), IsEmpty());
  apply();
  EXPECT_THAT(apply().log("node02_decode_w0.out"), HasSubstr("['decode.cubin', 'k.autotune.json']"));
  const std::vector<Path> older = archives();
  lab_->write("other/config.json", "{}");
  EXPECT_EQ(apply({"model.path=other"}).read_verdict().kernel_cache, "cold");
  EXPECT_THAT(archives(), AllOf(SizeIs(2), Not(Contains(AnyOfArray(older)))));
}

}  // namespace srtctl::test
