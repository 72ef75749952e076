#include "srtctl/results/scores.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Scores, AnEvalPassesOnlyIfTheMetricsThatItsTaskDeclaresDo) {
  const Workspace space;
  const auto fault_of = [&](const std::string& members) {
    space.write("eval/results_1.json", "{" + members + "}");
    record::BenchmarkOutcome outcome;
    results::judge_scores(outcome, {.usual_threshold = 0.5}, space.path("eval"));
    return outcome.cause ? outcome.cause->summary : "";
  };
  const std::string scores = R"("results": {"tools": {"acc,none": 0.75, "acc_stderr,none": 0.1, "f1,none": 0.25}})";
  const auto declaring = [&](const std::string& metric) {
    return scores + R"(, "configs": {"tools": {"metric_list": [{"metric": ")" + metric + R"("}]}})";
  };
  EXPECT_THAT(fault_of(scores), HasSubstr("left no score"));
  EXPECT_EQ(fault_of(declaring("acc")), "");
  for (const std::string value : {"null", "\"N/A\"", "Infinity"}) {
    EXPECT_THAT(fault_of(R"("results": {"sums": {"exact_match,a": 1, "exact_match,b": )" + value + "}}"),
                HasSubstr("sums exact_match,b is not a number"));
  }
  EXPECT_THAT(fault_of(declaring("f1")), HasSubstr("tools f1,none 0.2500 is below 0.5"));
  EXPECT_EQ(fault_of(declaring("acc") + R"(, "n-samples": {"tools": {"effective": 8}})"), "");
  EXPECT_THAT(fault_of(declaring("acc") + R"(, "n-samples": {"tools": {"effective": 0}})"), HasSubstr("no samples"));
  EXPECT_THAT(fault_of(declaring("acc") + R"(, "integration_error": {"message": "refused"})"), HasSubstr("refused"));
}

}  // namespace srtctl::test
