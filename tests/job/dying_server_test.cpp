// Tests which step the verdict blames when requests fail. The jobs run under `srtctl run`.

#include <csignal>

#include "tests/support/jobs.hpp"

namespace srtctl::test {

class DyingServer : public Test {
 protected:
  /// The benchmark fails as soon as the fault has struck at the second request, as a real client would.
  std::unique_ptr<Background> start(const std::string& faults) {
    space_.write("recipe.yaml", replace_all(short_recipe(), "  isl: 1024\n  osl: 64\n  num_prompts_mult: 3\n", ""));
    space_.environment["SRTCTL_SIM"] = faults;
    return space_.start_srtctl(with_edits(
        {"run", "-f", "recipe.yaml", "--simulate", "-o", "outputs"},
        {"telemetry.enabled=false", "benchmark.type=custom",
         R"(benchmark.command=curl -s -m 1 -d '{"prompt":"a"}' $SRT_FRONTEND_HOST:$SRT_FRONTEND_PORT/v1/completions; exit 1)"}));
  }
  JobFiles job() const { return only_job(space_.path("outputs")); }
  auto blame() const { return std::tuple(job().cause().step, job().cause().kind.to_text(), job().cause().retry); }

  Workspace space_;
};

TEST_F(DyingServer, OneThatEndsAfterTheBenchmarkIsBlamed) {
  EXPECT_EQ(start("decode-0:crash=3@2")->wait().status, 1);
  EXPECT_EQ(blame(), std::tuple("decode-0", "step-exited", record::Retry::as_is));
  EXPECT_THAT(job().cause().summary, HasSubstr("exited with status 0"));
}

TEST_F(DyingServer, ItsLastWordsGiveTheKind) {
  start("decode-0:say=RuntimeError: CUDA error: uncorrectable ECC error encountered,decode-0:crash=3@2")->wait();
  EXPECT_EQ(blame(), std::tuple("decode-0", "gpu-fault", record::Retry::elsewhere));
}

TEST_F(DyingServer, OneThatNeverEndsIsBlamedAllTheSame) {
  start("decode-0:crash=600@2")->wait();
  EXPECT_EQ(blame(), std::tuple("decode-0", "server-stuck", record::Retry::as_is));
}

TEST_F(DyingServer, ASignalEndsTheWaitForIt) {
  const auto running = start("decode-0:crash=600@2");
  ASSERT_TRUE(eventually([&] { return contains(running->err(), "waiting for it to end"); }));
  running->signal(SIGTERM);
  EXPECT_EQ(running->wait().status, 1);
  // If the signal comes within a second of the failure, the job counts as cancelled.
  EXPECT_THAT(job().cause().kind.to_text(), AnyOf("cancelled", "server-stuck"));
}

TEST_F(DyingServer, WithHealthyServersTheBenchmarkIsBlamedWithoutAWait) {
  EXPECT_THAT(start("")->wait().err, Not(HasSubstr("waiting for it to end")));
  EXPECT_EQ(blame(), std::tuple("benchmark", "benchmark-failed", record::Retry::never));
}

TEST_F(DyingServer, AWorkerWhoseHealthCheckTakesOverASecondIsNotCalledMissing) {
  const Path server = space_.write("server.py", R"(
import http.server, sys, time
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        time.sleep(1.5)
        self.send_response(200)
        self.end_headers()
http.server.ThreadingHTTPServer((sys.argv[1], int(sys.argv[2])), Handler).serve_forever()
)");
  space_.write("recipe.yaml", space_.srtctl({"example", "llamacpp-cpu"}).out);
  const Outcome done =
      space_.srtctl(with_edits({"run", "-f", "recipe.yaml", "-o", "outputs"},
                               {fmt::format("model.path={}", server), "engine.command=python3 {model} {host} {port}",
                                "health_check.max_attempts=4", "health_check.interval_seconds=1"}));
  EXPECT_EQ(job().cause().kind.to_text(), "health-timeout") << done;
  EXPECT_THAT(job().cause().summary, Not(HasSubstr("missing")));
}

}  // namespace srtctl::test
