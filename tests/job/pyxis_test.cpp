// What a job does about the ways in which pyxis and enroot are slow, strict or broken. The lab's plugin imitates them.

#include "tests/support/container_job.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {

/// One server that answers every request, and a benchmark that does nothing.
constexpr std::string_view kServerRecipe = R"(
schema: 2
name: pyxis
model: {path: weights, container: ./engine.sqsh, precision: fp8}
resources: {gpu_type: h100}
frontend: {type: sglang, enable_multiple_frontends: false}
roles: {agg: {nodes: 1, workers: 1, args: {tp-size: 4}}}
benchmark: {type: custom, command: "true"}
)";

constexpr std::string_view kServer = R"(
import http.server, json, os, signal, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.dumps({"data": [{"id": "weights"}], "choices": [{"text": "a"}], "usage": {"completion_tokens": 1}})
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())
    do_POST = do_GET

exec(os.environ.get("AT_START", ""))
http.server.ThreadingHTTPServer(("", int(sys.argv[sys.argv.index("--port") + 1])), Handler).serve_forever()
)";

class Pyxis : public LabTest {
 protected:
  void prepare() override {
    Lab& lab = lab_.emplace(3);
    lab.write("dynamo.yaml", prepare_container_job(lab));
    lab.write("recipe.yaml", kServerRecipe);
    lab.add_to_image("/usr/lib/python3/dist-packages/sglang/launch_server.py", kServer);
  }
  Outcome apply(const Words& edits = {}, const Words& options = {"-f", "recipe.yaml"}) {
    Words words{"apply", "--wait"};
    append(words, options);
    return lab_->srtctl(with_edits(words, edits));
  }
  void add_to_cluster_file(const std::string& line) { lab_->append_to("srtslurm.yaml", line + "\n"); }
  JobFiles job(int id = 1) const { return {{lab_->path("outputs") / std::to_string(id)}}; }
  bool nothing_was_submitted() const { return lab_->login({"squeue", "--noheader", "--states=all"}).out.empty(); }

  std::optional<Lab> lab_;
};

TEST_F(Pyxis, TheRootIsWritableUnlessTheRecipeSaysOtherwise) {
  const std::string writes = "roles.agg.env.AT_START=open('/usr/lib/installed', 'w')";
  const Outcome done = apply({writes, "benchmark.command=touch /installed"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(apply({writes, "srun_options.container-readonly=''"}).out, HasSubstr("Read-only file system"));
  EXPECT_THAT(apply({writes, "roles.agg.env.ENROOT_ROOTFS_WRITABLE='no'"}).out, HasSubstr("Read-only file system"));
}

TEST_F(Pyxis, TimeInTheRuntimeCountsAgainstNoLimitOfTheProgram) {
  constexpr double kLimit = 3;
  lab_->environment["ENROOT_LAB_START_GATE"] = lab_->gate();
  const Words limits{"health_check.max_attempts=3", "health_check.interval_seconds=1",
                     "health_check.no_progress_timeout_seconds=3", "telemetry.startup_timeout_seconds=3"};
  const Outcome submitted = lab_->srtctl(with_edits({"apply", "-f", "dynamo.yaml"}, limits));
  ASSERT_EQ(submitted.status, 0) << submitted;
  ASSERT_TRUE(job().eventually_has_event("step_started", "etcd"));
  const double waiting_since = unix_now();
  ASSERT_TRUE(eventually([&] { return unix_now() > waiting_since + kLimit + 1; }));
  EXPECT_THAT(lab_->srtctl({"status", "1"}).out, ContainsRegex("containers: still starting for .*etcd"));
  const double opened_at = unix_now();
  lab_->open_gate();
  const Outcome done = lab_->srtctl({"wait", "1"});
  // On a busy machine the programs may really need more than their limit. They must still have been given it. The
  // second of slack is for the supervisor, which looks at its limits only now and then.
  for (const record::Event& failure : job().events_of_type("failure"))
    EXPECT_GT(failure.time, opened_at + kLimit - 1) << done;
  EXPECT_THAT(done.out, HasSubstr("containers: starting them took "));
  const record::Verdict verdict = job().read_verdict();
  // The containers waited at the same time, so that time is counted once.
  EXPECT_THAT(verdict.containers.value().waited_s, AllOf(Ge(kLimit), Le(verdict.ended_at - verdict.started_at)));
}

TEST_F(Pyxis, TheRuntimeHasALimitOfItsOwn) {
  add_to_cluster_file("container_start_timeout_seconds: 1");
  lab_->environment["ENROOT_LAB_START_GATE"] = lab_->gate();
  ASSERT_EQ(lab_->srtctl({"apply", "-f", "recipe.yaml"}).status, 0);
  ASSERT_TRUE(job().eventually_has_event("failure"));
  lab_->open_gate();
  EXPECT_EQ(lab_->srtctl({"wait", "1"}).status, 1);
  EXPECT_EQ(job().cause().kind, record::Fault::container_timeout);
  EXPECT_THAT(job().cause().help, HasSubstr("image_cache"));
}

// A worker has a grace period of 10 s between SIGTERM and SIGKILL.
TEST_F(Pyxis, DeletingTheImageMayTakeLongerThanTheGrace) {
  const Outcome done = apply({"roles.agg.env.ENROOT_LAB_END_DELAY='12'"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job().read_verdict().warnings, Not(Contains(HasSubstr("was killed"))));
  EXPECT_THAT(lab_->unpacked_containers(), IsEmpty());
}

TEST_F(Pyxis, AProgramThatIgnoresSigtermIsKilledAndItsImageIsStillDeleted) {
  const Outcome done = apply({"roles.agg.env.ENROOT_LAB_END_DELAY='3'",
                              "roles.agg.env.AT_START=signal.signal(signal.SIGTERM, signal.SIG_IGN)"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job().read_verdict().warnings, Contains(HasSubstr("agg-0 still ran 10")));
  EXPECT_THAT(lab_->unpacked_containers(), IsEmpty());
}

TEST_F(Pyxis, ACrashIsKnownBeforeItsImageIsDeleted) {
  ASSERT_EQ(lab_->srtctl(with_edits({"apply", "-f", "recipe.yaml", "--serve-only"},
                                    {"roles.agg.env.ENROOT_LAB_END_GATE=" + lab_->gate(),
                                     "roles.agg.env.AT_START=os.kill(os.getpid(), signal.SIGSEGV)"}))
                .status,
            0);
  ASSERT_TRUE(job().eventually_has_event("failure"));
  EXPECT_THAT(lab_->unpacked_containers(), SizeIs(1));
  lab_->open_gate();
  EXPECT_EQ(lab_->srtctl({"wait", "1"}).status, 1);
  EXPECT_EQ(job().cause().summary, "agg-0 was killed by SIGSEGV on node01");
  EXPECT_THAT(lab_->unpacked_containers(), IsEmpty());
}

TEST_F(Pyxis, AFaultOfTheImageIsTheRecipesAndQuotesTheReason) {
  lab_->write("cut.sqsh", lab_->read("engine.sqsh").substr(0, 120));
  lab_->make_image_file("bare.sqsh");
  lab_->write("bare.sqsh.d/etc/no-shell", "");
  const std::pair<const char*, const char*> cases[] = {
      {"model.container=./cut.sqsh", "FATAL ERROR: File system corruption detected"},
      {"model.container=./bare.sqsh", "failed to execute: /bin/sh"},
      {"srun_options.container-workdir=/nowhere", "couldn't chdir to /nowhere"},
      {"srun_options.container-mounts=/nowhere:/x", "source path does not exist"},
      {"srun_options.container-mounts=/tmp/$x:/x", "x: unbound variable"}};
  for (int id = 1; const auto& [edit, reason] : cases) {
    EXPECT_EQ(apply({edit}, {"-f", "recipe.yaml", "--no-preflight"}).status, 1);
    const record::Cause cause = job(id++).cause();
    EXPECT_THAT(cause.evidence, HasSubstr(reason));
    EXPECT_EQ(cause.retry, record::Retry::never) << edit;
    EXPECT_NE(cause.help, "") << edit;
  }
}

TEST_F(Pyxis, WhatCanBeSeenToFailIsNotSubmitted) {
  lab_->write("cut.sqsh", lab_->read("engine.sqsh").substr(0, 120));
  lab_->write("page.sqsh", "<html>403</html>");
  EXPECT_THAT(apply({"model.container=./cut.sqsh"}).err, HasSubstr("cut.sqsh is cut short: it has 120 of its"));
  EXPECT_THAT(apply({"model.container=./page.sqsh"}).err, HasSubstr("page.sqsh is not a squashfs image"));
  for (const std::string mount : {"weights:/a$x", "weights:/a\"b", "weights:/a\\b", "weights:/a`b"}) {
    lab_->write("mount.yaml", fmt::format("{}extra_mount: ['{}']\n", kServerRecipe, mount));
    EXPECT_THAT(apply({}, {"-f", "mount.yaml"}).err, HasSubstr("error[bad-mount]: pyxis cannot mount")) << mount;
  }
  EXPECT_TRUE(nothing_was_submitted());
}

TEST_F(Pyxis, AMissingPluginIsNamedBeforeSubmitting) {
  lab_->shadow_program("srun", "#!/bin/sh\n/usr/bin/srun \"$@\" 2>&1 | grep -v -e pmix -e \"$ALSO_HIDDEN\"\n");
  lab_->environment["ALSO_HIDDEN"] = "pmix";
  EXPECT_THAT(apply({}, {"-f", "dynamo.yaml"}).err, HasSubstr("frontend-0 is started with --mpi=pmix, and this Slurm"));
  lab_->environment["ALSO_HIDDEN"] = "container";
  EXPECT_THAT(apply().err, AllOf(HasSubstr("this Slurm has no pyxis"), HasSubstr("container_runtime")));
  EXPECT_TRUE(nothing_was_submitted());
}

TEST_F(Pyxis, AnImageThatIsTooOldForSrtctlIsNamedEvenIfTheBenchmarkGoesOn) {
  lab_->add_to_image("/usr/local/bin/old-loader",
                     "#!/bin/sh\necho \"$1: /lib/x86_64-linux-gnu/libc.so.6: version \\`GLIBC_2.34' not found "
                     "(required by $1)\" >&2\nexit 1\n");
  EXPECT_EQ(apply({"benchmark.command=old-loader $SRTCTL_BIN"}).status, 1);
  EXPECT_EQ(job().cause().kind, record::Fault::old_glibc);
  EXPECT_THAT(apply({"benchmark.command=old-loader $SRTCTL_BIN; true"}).out, HasSubstr("benchmark.container_image"));
}

TEST_F(Pyxis, ACustomBenchmarkHasTheRecipesPath) {
  lab_->add_to_image("/opt/tools/measure", "#!/bin/sh\necho \"measured with $PATH\"\n");
  const Outcome done = apply({"benchmark.command=measure", "benchmark.env.PATH=/opt/tools:/usr/bin"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job().log("benchmark.out"), HasSubstr("measured with /opt/tools:/usr/bin\n"));
}

}  // namespace srtctl::test
