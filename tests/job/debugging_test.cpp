// Looking into a job, and using it again, without another load of the model.

#include <csignal>

#include "tests/support/container_job.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {

/// Python for the stand-in engine's AT_START, which waits until the test writes `configs/go`.
const std::string kAwaitGo = "os.system('until test -e /configs/go; do sleep 0.02; done')";

class Debugging : public ContainerJobTest {
 protected:
  void apply(Words options, const Words& edits = {}) {
    options.insert(options.begin(), {"apply", "-f", "recipe.yaml"});
    const Outcome submitted = lab_->srtctl(with_edits(options, edits));
    ASSERT_EQ(submitted.status, 0) << submitted;
  }
  Outcome bench(const std::string& concurrencies, const std::string& isl = "32") {
    return lab_->srtctl({"bench", "--job", "1", "--prompt-mode=ids", "--vocab-size=1000", "--isl", isl, "--osl=8",
                         "--concurrencies", concurrencies});
  }
  bool eventually_serves() const {
    return eventually([&] { return contains(lab_->srtctl({"status", "1"}).out, "url:"); });
  }
  Outcome in_allocation(const std::string& script) {
    return lab_->login(
        {"salloc", "--nodes=3", "--gpus-per-node=4", "--exclusive", "bash", "-c", script, srtctl_program()});
  }
};

TEST_F(Debugging, AFailedJobIsHeldAndItsContainersCanBeEntered) {
  apply({"--hold-on-failure", "10m"}, {"roles.prefill.env.AT_START=open('/usr/left-by-the-engine', 'w').write('here')",
                                       "roles.decode.env.AT_START=" + kAwaitGo + "; raise RuntimeError('no weights')"});
  ASSERT_TRUE(job_.eventually_has_event("worker_answered", "prefill-0")) << job_.own_log();
  lab_->write("configs/go", "");
  ASSERT_TRUE(job_.eventually_has_event("job_held")) << job_.own_log();
  ASSERT_TRUE(job_.eventually_has_event("step_ended", "decode-0"));
  EXPECT_THAT(lab_->srtctl({"status", "1"}).out,
              AllOf(HasSubstr("RuntimeError: no weights"), HasSubstr("held:     until "), Not(HasSubstr("srun: "))));

  const std::string look = "cat /usr/left-by-the-engine; echo \" $(hostname) $AWKWARD\"; ls /model; exit 7";
  const Outcome alive = lab_->srtctl({"exec", "1", "--step", "prefill-0", "--", "sh", "-c", look});
  EXPECT_EQ(alive.out, "here node01 a,b \"c\" 'd' $HOME `id`\n\\\nconfig.json\n") << alive;
  EXPECT_THAT(alive.err, Not(HasSubstr("cpu binding")));
  EXPECT_EQ(alive.status, 7);
  const Outcome ended = lab_->login(
      {"bash", "-c", "echo 'hostname; ls /model; echo $AT_START' | $0 exec 1 --step decode-0", srtctl_program()});
  EXPECT_THAT(ended.out, StartsWith("node02\nconfig.json\n" + kAwaitGo)) << ended;
  EXPECT_THAT(lab_->srtctl({"exec", "1", "--step", "nope"}).err, HasSubstr("it has "));

  // A step that ends within a second of a cancel counts as ended by that cancel, so let a second pass.
  ASSERT_TRUE(eventually([&] { return unix_now() > job_.events_of_type("job_held").at(0).time + 1; }));
  lab_->srtctl({"cancel", "1"});
  EXPECT_EQ(lab_->srtctl({"wait", "1"}).status, 1);
  EXPECT_EQ(job_.cause().summary, "decode-0 exited with status 1 on node02");
  EXPECT_THAT(lab_->srtctl({"exec", "1", "--step", "prefill-0"}).err, HasSubstr("job 1 has ended"));
}

/// Types into `srtctl exec` on a terminal. Each line waits for the answer to the one before it.
constexpr std::string_view kTypist = R"(
import fcntl, os, pty, struct, sys, termios
pid, terminal = pty.fork()
if pid == 0:
    fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 31, 97, 0, 0))
    os.execv(sys.argv[1], sys.argv[1:])
def expect(answer, seen=b""):
    while answer not in seen:
        seen += os.read(terminal, 4096)
        print(seen[-300:], flush=True)
expect(b"# ")
os.write(terminal, b"test -t 1 -a -t 2 && echo $(stty size) $(ls /model) ${-//[!m]}\n")
expect(b"31 97 config.json m")
os.write(terminal, b"sh -c 'echo asleep $((6 * 7)); exec sleep 600'\n")
expect(b"asleep 42")
os.write(terminal, b"\x03")
expect(b"# ")
os.write(terminal, b"exit $?\n")
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
)";

TEST_F(Debugging, OnATerminalTheShellIsInteractiveAndCtrlCEndsOnlyItsCommand) {
  apply({"--serve-only"});
  ASSERT_TRUE(eventually_serves()) << job_.own_log();
  const Outcome typed =
      lab_->login({"python3", lab_->write("typist.py", kTypist), srtctl_program(), "exec", "1", "--step", "decode-0"});
  EXPECT_EQ(typed.status, 128 + SIGINT) << typed;
  EXPECT_THAT(job_.events_of_type("step_ended"), IsEmpty());
}

/// Answers like an engine whose metrics show a running request for as long as the file /configs/busy is there. Each
/// reading of them is logged, and counted in /configs/readings.
constexpr std::string_view kMeteredServer = R"(
import http.server, os, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = '{"data": [{"id": "weights"}], "choices": [{"text": "a"}], "usage": {"completion_tokens": 1}}'
        if self.path == "/metrics":
            if os.path.exists("/configs/deaf"):
                os.remove("/configs/deaf")
                return self.send_error(503)
            body = f'sglang:num_running_reqs{{model_name="weights"}} {int(os.path.exists("/configs/busy"))}\n'
            print(end=".", file=open("/configs/readings", "a"))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.encode())
    do_POST = do_GET
http.server.ThreadingHTTPServer(("", int(sys.argv[sys.argv.index("--port") + 1])), Handler).serve_forever()
)";

TEST_F(Debugging, AServerIsBusyWhileItsMetricsShowARequest) {
  lab_->add_to_image("/usr/lib/python3/dist-packages/sglang/launch_server.py", kMeteredServer);
  lab_->write("recipe.yaml",
              "{schema: 2, name: idle, model: {path: weights, container: image, precision: fp8}, resources: {gpu_type: "
              "h100},\n frontend: {type: sglang, enable_multiple_frontends: false},\n"
              " roles: {agg: {nodes: 1, workers: 1, args: {tp-size: 4}}}}\n");
  lab_->write("configs/busy", "");
  // The first reading fails, as it may on a server that has just started.
  lab_->write("configs/deaf", "");
  apply({"--serve-only", "--idle-timeout", "2s"});
  // The metrics are read at most ten times in one time-out.
  ASSERT_TRUE(eventually([&] { return size_of_file(lab_->path("configs/readings")) > 20; })) << job_.own_log();
  EXPECT_THAT(job_.own_log(), Not(HasSubstr("has been idle")));
  std::filesystem::remove(lab_->path("configs/busy"));
  EXPECT_EQ(lab_->srtctl({"wait", "1"}).status, 0);
  EXPECT_THAT(job_.own_log(), HasSubstr("has been idle for 2"));
}

TEST_F(Debugging, AHoldEndsByItself) {
  EXPECT_EQ(lab_->srtctl({"apply", "-f", "recipe.yaml", "--hold-on-failure", "soon"}).status, 2);
  apply({"--hold-on-failure", "2s"}, {"roles.decode.env.AT_START=exit(3)"});
  EXPECT_EQ(lab_->srtctl({"wait", "1"}).status, 1);
  EXPECT_GE(job_.read_verdict().ended_at - job_.events_of_type("job_held").at(0).time, 2);
  EXPECT_THAT(lab_->leftover_processes(), IsEmpty());
}

TEST_F(Debugging, StatusNamesTheMissingWorkersAndTheirLastWords) {
  apply({}, {"roles.decode.env.AT_START=print('shard 1/9\\rshard 2/9', os.environ['HF_TOKEN'], flush=True); "
             "time.sleep(600)"});
  ASSERT_TRUE(job_.eventually_has_event("worker_answered", "prefill-0")) << job_.own_log();
  ASSERT_TRUE(job_.eventually_has_event("worker_answered", "prefill-1"));
  ASSERT_TRUE(eventually([&] { return contains(job_.log("node02_decode_w0.out"), "shard"); }));
  for (const Words& words : {Words{"status", "1"}, Words{"status"}}) {
    EXPECT_THAT(lab_->srtctl(words).out, AllOf(HasSubstr("missing:  decode-0 on node02: shard 2/9 REDACTED\n"),
                                               Not(HasSubstr("missing:  prefill"))));
  }
  EXPECT_THAT(lab_->srtctl({"status", "1", "--json"}).json()["missing_workers"].items(), SizeIs(1));
}

TEST_F(Debugging, WhatIsMeasuredOfAServingJobJoinsItsPowerAndItsBundle) {
  apply({"--serve-only"});
  ASSERT_TRUE(eventually_serves()) << job_.own_log();
  EXPECT_EQ(lab_->srtctl({"status", "1", "--json"}).json()["url"], Json("http://10.77.0.1:8000"));
  const Outcome first = bench("2");
  ASSERT_EQ(first.status, 0) << first;
  EXPECT_THAT(bench("2", "64").err, HasSubstr("with other settings"));
  EXPECT_EQ(bench("2x4").status, 0);

  lab_->srtctl({"cancel", "1"});
  const Outcome done = lab_->srtctl({"wait", "1"});
  EXPECT_EQ(done.status, 0) << done;
  const record::Verdict verdict = job_.read_verdict();
  ASSERT_THAT(verdict.points, SizeIs(3));
  for (const record::Point& point : verdict.points) {
    EXPECT_NEAR(point.gpu_watts.value_or(0), 8 * 500, 1e-6);
    EXPECT_THAT(job_.bundled(), Contains(EndsWith(point.result)));
  }
  EXPECT_THAT(lab_->srtctl({"report", "1", "--json"}).out, HasSubstr(R"("concurrency": 4)"));
}

TEST_F(Debugging, ASimulatedServerIsMeasuredWithoutATokenizer) {
  apply({"--serve-only", "--simulate"});
  ASSERT_TRUE(eventually_serves()) << job_.own_log();
  const Outcome measured = lab_->srtctl({"bench", "--job", "1", "--isl=32", "--osl=8", "--concurrencies=2"});
  EXPECT_EQ(measured.status, 0) << measured;
  EXPECT_THAT(measured.out, AllOf(HasSubstr("concurrency 2"), Not(HasSubstr("\x1b")), Not(HasSubstr("\r"))));
}

TEST_F(Debugging, AForgottenServerEndsButNotWhileTheBenchLockIsHeld) {
  apply({"--serve-only", "--idle-timeout", "1s"}, {"telemetry.enabled=false", "roles.decode.env.AT_START=" + kAwaitGo});
  ASSERT_TRUE(job_.eventually_has_event("step_started")) << job_.own_log();
  {
    const Descriptor lock = must(lock_file(job_.bench_lock()));
    lab_->write("configs/go", "");
    ASSERT_TRUE(eventually_serves()) << job_.own_log();
    const double serving_since = unix_now();
    ASSERT_TRUE(eventually([&] { return unix_now() > serving_since + 3; }));
    EXPECT_THAT(job_.own_log(), Not(HasSubstr("has been idle")));
  }
  const Outcome done = lab_->srtctl({"wait", "1"});
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(job_.own_log(), HasSubstr("has been idle for 1"));
}

TEST_F(Debugging, BenchHoldsTheBenchLockWhileItMeasures) {
  apply({"--serve-only"}, {"telemetry.enabled=false"});
  ASSERT_TRUE(eventually_serves()) << job_.own_log();
  const auto endless = lab_->start_srtctl({"bench", "--job", "1", "--prompt-mode=ids", "--vocab-size=1000", "--isl=32",
                                           "--osl=8", "--concurrencies=1", "--num-prompts-mult=100000"});
  ASSERT_TRUE(eventually([&] { return is_locked(job_.bench_lock()); })) << endless->err();
  const Outcome second = bench("2");
  EXPECT_THAT(second.out + second.err, HasSubstr("another `srtctl bench` is measuring job 1"));
}

TEST_F(Debugging, JobsRunOneAfterAnotherInTheUsersAllocation) {
  const Outcome done = in_allocation(
      "$0 apply -f recipe.yaml --here --set 'roles.decode.env.AT_START=exit(3)'; echo first $?; $0 apply -f "
      "recipe.yaml --here");
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(done.out, AllOf(HasSubstr("job alloc-1-1 (containers): failed"), HasSubstr("first 1"),
                              HasSubstr("job alloc-1-2 (containers): completed")));
  EXPECT_EQ(lab_->login({"squeue", "--noheader", "--states=all", "--format=%i"}).out, "1\n");
  EXPECT_EQ(lab_->srtctl({"wait", "alloc-1-2"}).status, 0);

  EXPECT_THAT(in_allocation("$0 apply -f recipe.yaml --simulate").err,
              HasSubstr("you are in allocation 2, and this queues another job"));
  EXPECT_THAT(lab_->srtctl({"apply", "-f", "recipe.yaml", "--here"}).err, HasSubstr("needs an allocation"));
}

TEST_F(Debugging, AJobLeavesTheSpareNodesOfTheAllocationAlone) {
  const Outcome done = in_allocation(
      "$0 example sglang-single | $0 apply -f - --here --simulate --set "
      "resources.gpus_per_node=4 --set roles.agg.args.tensor-parallel-size=4");
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(list_folder(lab_->path("outputs/alloc-1-1/logs/nodes")), SizeIs(1));
}

TEST_F(Debugging, ASignalEndsTheJobAndLeavesTheAllocation) {
  const Outcome done = in_allocation(
      "$0 apply -f recipe.yaml --here --serve-only & until grep -qs '\"serving\"}' outputs/alloc-1-1/events.jsonl; do "
      "sleep 0.1; done; "
      "$0 exec alloc-1-1 --step decode-0 hostname; kill $!; wait $! && srun --nodes=1 echo still mine");
  EXPECT_THAT(done.out, AllOf(StartsWith("node02\n"), HasSubstr("completed"), HasSubstr("still mine"))) << done;
  EXPECT_THAT(lab_->unpacked_containers(), IsEmpty());
}

}  // namespace srtctl::test
