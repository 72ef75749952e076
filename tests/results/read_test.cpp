#include "srtctl/results/read.hpp"

#include "srtctl/record/window.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

class CustomResults : public Test {
 protected:
  void mark(int concurrency, const std::string& result, record::WindowStatus status = record::WindowStatus::completed) {
    must(record::write_window(
        results::windows_of(plan_, plan_.benchmarks[0], job_),
        {.result_path = result, .concurrency = concurrency, .benchmark_start_time_unix = ++clock_, .status = status}));
  }
  std::vector<results::Point> points() const { return results::recall_results(plan_, job_, nullptr).points; }

  Workspace space_;
  record::JobDirectory job_{space_.root()};
  plan::Plan plan_{.benchmarks = {{.type = "custom", .concurrencies = {1, 2, 4, 8}}}};
  double clock_ = 0;
};

TEST_F(CustomResults, AreThoseThatTheCommandMarksOrThatTelemetryExpects) {
  EXPECT_THAT(points(), IsEmpty());
  plan_.telemetry = {.gpu = plan::Leg{}};
  EXPECT_THAT(points(), SizeIs(4));

  space_.write("logs/c1.json", R"({"completed": 3, "output_throughput": 12.5})");
  mark(1, "c1.json");
  mark(2, "c2.json");
  mark(4, "c4.json", record::WindowStatus::running);
  Words verdicts;
  for (const record::Point& point : points()) verdicts.push_back(point.valid ? "valid" : join(point.reasons, ","));
  EXPECT_THAT(verdicts, ElementsAre("valid", "result_missing", "interrupted", "not_measured"));
  EXPECT_EQ(points()[0].output_tokens_per_second, 12.5);
}

TEST_F(CustomResults, ASecondWindowAtOneConcurrencyIsARepeat) {
  plan_.benchmarks[0].concurrencies = {8};
  for (const int pass : {1, 2}) {
    const std::string result = fmt::format("pass{}/c8.json", pass);
    space_.write("logs/" + result, fmt::format(R"({{"completed": 3, "output_throughput": {}}})", pass * 100));
    mark(8, result);
  }
  const auto kept = points();
  ASSERT_THAT(kept, SizeIs(2));
  EXPECT_EQ(kept[0].output_tokens_per_second, 100);
  EXPECT_EQ(kept[1].output_tokens_per_second, 200);
  EXPECT_EQ(kept[1].repeat, 2);
}

TEST_F(CustomResults, AResultThatNoLongerParsesMakesItsPointInvalid) {
  const record::Verdict verdict{
      .points = {{.concurrency = 1, .valid = true, .result = "c1.json", .output_tokens_per_second = 5}}};
  space_.write("logs/c1.json", R"({"completed": 3, "output_thr)");
  const results::Point point = results::recall_results(plan_, job_, &verdict).points.at(0);
  EXPECT_THAT(point.reasons, ElementsAre("result_unreadable"));
  EXPECT_EQ(point.output_tokens_per_second, std::nullopt);
}

}  // namespace srtctl::test
