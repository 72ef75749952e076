#include "srtctl/launch/refusals.hpp"

#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/launch/slurm_environment.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

using RefusalKind = launch::Refusal::Kind;

const TextMap kAsked{{"job-name", "a"},   {"nodes", "2"},      {"partition", "batch"},
                     {"time", "9:00:00"}, {"exclude", "old7"}, {"comment", "team"}};

launch::Answer answer_to(int status, const std::string& out, const std::string& err = "",
                         const TextMap& environment = {}) {
  return launch::read_answer({{.code = status}, out, err}, kAsked, environment);
}

}  // namespace

TEST(SbatchAnswer, TheIdIsFoundInWhatWrappersPrint) {
  const std::tuple<std::string, std::string, std::string> cases[] = {
      {"17\n", "17", ""},
      {"17;east\n", "17", "east"},
      {"Welcome. 3 projects are active.\n17\nThank you.\n", "17", ""},
      {"Submitted batch job 17\n", "17", ""},
      {"Submitted batch job 17 on cluster east\r\nBudget left:\n400\n", "17", "east"}};
  for (const auto& [out, id, cluster] : cases) {
    const launch::Answer answer = answer_to(0, out);
    ASSERT_TRUE(answer) << out;
    EXPECT_EQ(std::tuple(answer->id, answer->cluster), std::tuple(id, cluster));
  }
}

TEST(SbatchAnswer, ARefusalHasItsWordsItsKindAndItsSetting) {
  const std::string policy =
      "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy (job submit limit, user's size "
      "and/or time limits)\n";
  const struct {
    int status;
    std::string out;
    std::string err;
    RefusalKind kind;
    std::string message;
  } cases[] = {
      {1, "", "sbatch: error: Batch job submission failed: Invalid node name specified\n", RefusalKind::of_the_job,
       "Invalid node name specified (it has --exclude=old7)"},
      {1, "", "sbatch: error: QOSMaxWallDurationPerJobLimit\n" + policy, RefusalKind::of_the_job,
       "(it has --time=9:00:00)"},
      {1, "", "sbatch: error: QOSMaxSubmitJobPerUserLimit\n" + policy, RefusalKind::queue_full,
       "QOSMaxSubmitJobPerUserLimit"},
      {1, "", "sbatch: error: AssocGrpSubmitJobsLimit\n" + policy, RefusalKind::queue_full, "AssocGrpSubmitJobsLimit"},
      {1, "", policy, RefusalKind::policy, "(it has --nodes=2, --time=9:00:00)"},
      {255, "", "sbatch: unrecognized option '--comment=team'\nTry \"sbatch --help\"\n", RefusalKind::of_the_job,
       "team' (it has --comment=team)"},
      {2, "Your --comment must name a project.\n", "", RefusalKind::of_the_job,
       "must name a project. (it has --comment=team)"},
      {0, "No budget is left.\n", "", RefusalKind::of_the_job,
       "No budget is left. (it has --nodes=2, --partition=batch"},
      {1, "", "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation\n",
       RefusalKind::no_answer, "Socket timed out"}};
  for (const auto& row : cases) {
    const launch::Answer answer = answer_to(row.status, row.out, row.err);
    ASSERT_FALSE(answer) << row.message;
    EXPECT_EQ(answer.error().kind, row.kind) << row.message;
    EXPECT_THAT(answer.error().error.message, HasSubstr(row.message));
  }
  EXPECT_THAT(answer_to(1, "", "Invalid qos specification", {{"SBATCH_QOS", "gone"}}).error().error.message,
              HasSubstr("SBATCH_QOS=gone in the environment"));
}

TEST(SbatchAnswer, OnlyJobsWithTheSameFaultAreNotTried) {
  const auto with = [](const std::string& name, const std::string& value) {
    TextMap directives = kAsked;
    directives[name] = value;
    return directives;
  };
  const launch::Refusal stale = answer_to(1, "", "Invalid node name specified").error();
  EXPECT_TRUE(would_be_refused_alike(stale, kAsked, with("nodes", "1")));
  EXPECT_FALSE(would_be_refused_alike(stale, kAsked, with("exclude", "node01")));
  const launch::Refusal unknown = answer_to(1, "", "Too much for batch").error();
  EXPECT_TRUE(would_be_refused_alike(unknown, kAsked, with("job-name", "b")));
  EXPECT_FALSE(would_be_refused_alike(unknown, kAsked, with("nodes", "1")));
  EXPECT_FALSE(would_be_refused_alike(unknown, kAsked, with("qos", "large")));
}

TEST(SbatchVariables, NoneOverridesWhatThePlanStates) {
  const plan::Plan plan{
      .gpus_per_node = 4,
      .sbatch = {{{"partition", "a"}, {"gpus-per-node", "4"}}, {{"mem", "0"}, {"clusters", "east"}, {"segment", "2"}}}};
  const TextMap kept{{"SBATCH_ACCOUNT", "x"}, {"SBATCH_QOS", "x"}, {"SLURM_CONF", "x"}, {"HOME", "x"}};
  TextMap given = kept;
  for (const char* name :
       {"PARTITION", "MEM_PER_NODE", "MEM_PER_CPU", "CLUSTERS", "SEGMENT_SIZE", "TIMELIMIT", "GPUS_PER_TASK", "GRES"})
    given[std::string("SBATCH_") + name] = "gpu:1";
  given["SLURM_CLUSTERS"] = "west";
  EXPECT_EQ(launch::sbatch_environment(given, plan), kept);

  const TextMap gpus{{"SBATCH_GRES", "gpu:4"}};
  EXPECT_EQ(launch::sbatch_environment(gpus, {.gpus_per_node = 4}), gpus);
  EXPECT_THAT(launch::sbatch_environment(gpus, {.simulated = true, .gpus_per_node = 4}), IsEmpty());
}

}  // namespace srtctl::test
