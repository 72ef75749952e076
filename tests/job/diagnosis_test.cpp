#include "srtctl/job/diagnosis.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

/// The diagnosis of decode-0's exit, given its log and that of another worker.
record::Cause diagnosis_of(const std::string& own_log, const std::string& other_log = "loading\n",
                           const record::FaultKind& kind = {}) {
  const Workspace space;
  space.write("logs/d.out", own_log);
  space.write("logs/p.out", other_log);
  const plan::Plan plan{.steps = {{.name = "prefill-0", .nodes = {"a"}, .log = "p.out"},
                                  {.name = "decode-0", .nodes = {"b"}, .log = "d.out"}}};
  return job::diagnose({.step = "decode-0", .node = "b", .kind = kind}, plan, {space.root()});
}

TEST(Diagnosis, WithNoSignatureTheExceptionIsQuotedAndNotSlurmsLine) {
  const record::Cause cause = diagnosis_of(
      "Traceback:\n  x()\n\x1b[31mValueError: odd head size\x1b[0m\ncleaning up\n"
      "srun: error: b: task 0: Exited with exit code 1\n");
  EXPECT_EQ(std::tuple(cause.kind.to_text(), cause.evidence), std::tuple("step-exited", "ValueError: odd head size"));
}

TEST(Diagnosis, AConsequenceIsTracedToTheLogThatHasTheCause) {
  const std::string cause_log = "RuntimeError: CUDA error: uncorrectable ECC error encountered\n";
  const record::Cause traced = diagnosis_of("ConnectionError: Connection reset by peer\n", cause_log);
  EXPECT_EQ(std::tuple(traced.kind.to_text(), traced.node, traced.log), std::tuple("gpu-fault", "a", "p.out"));
  EXPECT_EQ(diagnosis_of("ValueError: my own fault\n", cause_log).log, "d.out");
}

TEST(Diagnosis, AWrongImageIsNotBlamedOnTheNode) {
  const auto retry_after = [](const std::string& reason) {
    return diagnosis_of("error: pyxis: failed to import docker image\nerror: pyxis: " + reason +
                            "\nerror: pyxis: couldn't start container\n",
                        "", record::Fault::container_start)
        .retry;
  };
  EXPECT_EQ(retry_after("URL https://registry/v2/x returned error code: 404"), record::Retry::never);
  EXPECT_EQ(retry_after("curl: (56) Recv failure"), record::Retry::as_is);
}

}  // namespace srtctl::test
