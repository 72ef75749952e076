#include "srtctl/job/diagnosis.hpp"

#include "srtctl/job/interruption.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

/// A job with two workers and a benchmark, of which only the logs exist.
struct LoggedJob {
  LoggedJob(const std::string& own_log, const std::string& other_log) {
    space.write("logs/d.out", own_log);
    space.write("logs/p.out", other_log);
  }

  record::Cause diagnose(record::Cause cause) const { return job::diagnose(std::move(cause), plan, {space.root()}); }
  record::Cause diagnose_benchmark(const std::string& log) const {
    space.write("logs/b.out", log);
    return diagnose({.phase = record::Phase::benchmark, .step = "benchmark", .node = "a"});
  }

  Workspace space;
  plan::Plan plan{.steps = {{.name = "prefill-0", .nodes = {"a"}, .log = "p.out"},
                            {.name = "decode-0", .nodes = {"b"}, .log = "d.out"},
                            {.name = "benchmark", .nodes = {"a"}, .log = "b.out", .stage = plan::Stage::measure}}};
};

/// The diagnosis of decode-0's exit, given its log and that of another worker.
record::Cause diagnosis_of(const std::string& own_log, const std::string& other_log = "loading\n",
                           const record::FaultKind& kind = {}) {
  return LoggedJob(own_log, other_log).diagnose({.step = "decode-0", .node = "b", .kind = kind});
}

std::string healthy_log(std::string_view names) {
  std::string text;
  for (const std::string_view name : split_blanks(names))
    text += must(read_file(source_root() / fmt::format("tests/job/logs/healthy/{}.log", name)));
  return text;
}

/// A file of logs/, whose README gives the format.
struct FailureLog {
  explicit FailureLog(const Path& file) {
    std::string* part = &own;
    const std::string text = must(read_file(file));
    for (const std::string_view line : split_lines(text)) {
      if (line == "#peer") {
        part = &peer;
      } else if (line.starts_with('#')) {
        header[line.substr(1, line.find(':') - 1)] = trim(line.substr(line.find(':') + 1));
      } else {
        *part += fmt::format("{}\n", line);
      }
    }
  }

  TextMap header;
  std::string own;
  std::string peer;
};

TEST(Diagnosis, EachFailureLogGetsItsKindRetryAndEvidence) {
  int logs = 0;
  for (const Path& file : list_folder(source_root() / "tests/job/logs")) {
    if (file.extension() != ".log") continue;
    SCOPED_TRACE(file.filename());
    ++logs;
    FailureLog log(file);
    const std::string start = healthy_log(log.header["after"]);
    const bool has_served = contains(start + log.own, "Application startup complete");
    const record::Cause cause =
        LoggedJob(start + log.own, start + log.peer)
            .diagnose({.phase = has_served ? record::Phase::benchmark : record::Phase::startup,
                       .step = "decode-0",
                       .node = "b",
                       .summary = "decode-0 " + log.header.get("ends", "exited with status 1")});
    EXPECT_EQ(cause.kind.to_text(), log.header["kind"]) << cause.evidence;
    EXPECT_EQ(name_of(cause.retry), log.header["retry"]);
    EXPECT_THAT(cause.evidence, HasSubstr(log.header["evidence"]));
    EXPECT_EQ(cause.node, log.header.contains("blames") ? "a" : "b");
  }
  EXPECT_GE(logs, 40);
}

TEST(Diagnosis, NoHealthyLogExplainsAFailureWhereverItIsCutOff) {
  for (const char* names : {"sglang sglang-ready", "vllm vllm-ready", "rocm", "llamacpp"}) {
    const std::string whole = healthy_log(names);
    std::string log;
    for (const std::string_view line : split_lines(whole)) {
      log += fmt::format("{}\n", line);
      EXPECT_EQ(diagnosis_of(log).kind.to_text(), "step-exited") << line;
      EXPECT_EQ(LoggedJob(log, log).diagnose_benchmark("error: requests failed\n").kind.to_text(), "benchmark-failed")
          << line;
    }
  }
}

TEST(Diagnosis, TheCauseIsFoundAboveATracebackForEachOfManyRequests) {
  std::string log = healthy_log("vllm vllm-ready") + "RuntimeError: CUDA error: uncorrectable ECC error encountered\n";
  for (int request = 0; request < 1000; ++request) {
    log += "(APIServer pid=310) Traceback (most recent call last):\n";
    for (int frame = 0; frame < 10; ++frame)
      log += "(APIServer pid=310)   File \"/opt/vllm/serving.py\", line 1, in f\n";
    log += "(APIServer pid=310) EngineDeadError: See stack trace (above) for the root cause.\n";
  }
  EXPECT_EQ(diagnosis_of(log).kind.to_text(), "gpu-fault");
}

TEST(Diagnosis, FailedRequestsAreExplainedByAServerThatLivesOn) {
  const LoggedJob job(
      healthy_log("sglang sglang-ready") +
          "[2026-09-02 10:06:00 TP0] Decode transfer failed for request with KVTransferError: session is not alive\n"
          "[2026-09-02 10:06:01 TP0] Decode batch. #running-req: 1\n",
      "");
  const record::Cause cause = job.diagnose_benchmark("error: 12 of 20 requests failed\n");
  EXPECT_EQ(std::tuple(cause.kind.to_text(), cause.node), std::tuple("kv-transfer", "b"));
  EXPECT_EQ(job.diagnose_benchmark("ZeroDivisionError: division by zero\n").kind.to_text(), "benchmark-failed");
}

TEST(Diagnosis, SlurmMayTellOfAKillForMemoryAfterTheDiagnosis) {
  const LoggedJob job("loading\n", "loading\n");
  record::Cause cause = job.diagnose({.step = "decode-0", .node = "b", .summary = "decode-0 was killed by SIGKILL"});
  job.space.write("logs/p.out", "[2026-09-02T10:06:00.000] error: Detected 1 oom_kill event in StepId=7.2.\n");
  job::add_slurms_last_words(cause, job.plan, {job.space.root()});
  EXPECT_EQ(std::tuple(cause.kind.to_text(), cause.node, cause.retry),
            std::tuple("host-out-of-memory", "a", record::Retry::never));
}

TEST(Diagnosis, AJobThatSlurmEndedForMemoryIsNotRetried) {
  const Workspace space;
  const record::JobDirectory directory{space.root()};
  for (const char* line :
       {"slurmstepd: error: Detected 1 oom_kill event in StepId=7.batch. Some of the step tasks have been OOM "
        "Killed.\n",
        "slurmstepd: error: Job 7 exceeded memory limit (9 > 8), being killed\n*** JOB 7 ON a CANCELLED ***\n"}) {
    space.write(directory.job_log("7").lexically_relative(space.root()), line);
    const record::Cause cause = job::interruption_for(job::slurm_state_in_log(directory, "7")).cause;
    EXPECT_EQ(std::tuple(cause.kind.to_text(), cause.retry), std::tuple("host-out-of-memory", record::Retry::never));
  }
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
