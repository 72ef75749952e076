#include "srtctl/record/window.hpp"

#include <csignal>

#include "tests/support/harness.hpp"

namespace srtctl::test {

class WindowCommand : public Test {
 protected:
  WindowCommand() {
    space.environment.update(
        {{"SRT_MEASUREMENT_WINDOW_DIR", space.path("logs/power/windows")}, {"SRT_LOG_DIR", space.path("logs")}});
  }

  static Words command(const Words& arguments) {
    Words words{"window", "--concurrency", "8"};
    append(words, arguments);
    return words;
  }
  Outcome mark(const Words& arguments) const { return space.srtctl(command(arguments)); }
  record::Window window() const {
    return must(record::read_window(space.path("logs/power/windows/results_concurrency_8.json")));
  }
  Json result() const { return space.read_json("logs/" + window().result_path); }

  void expect_complete() const {
    EXPECT_EQ(window().status, record::WindowStatus::completed);
    EXPECT_GT(window().duration, 0);
    EXPECT_EQ(result()["benchmark_start_time_unix"].number(), window().benchmark_start_time_unix);
    EXPECT_EQ(result()["benchmark_end_time_unix"].number(), window().benchmark_end_time_unix);
    EXPECT_EQ(result()["duration"].number(), window().duration);
    EXPECT_EQ(result()["max_concurrency"], Json(8));
    EXPECT_THAT(list_folder(space.path("logs/power/windows")), SizeIs(1));
  }

  static constexpr const char* kTimedResult =
      R"({"benchmark_start_time_unix": 100.5, "benchmark_end_time_unix": 110.5, "duration": 10.01, "completed": 3})";
  Workspace space;
};

TEST_F(WindowCommand, TimesACommandThatSeesItsWindowRunning) {
  const Outcome outcome =
      mark({"--output-tokens", "640", "--", "sh", "-c", "cat logs/power/windows/*", "--json", "-h"});

  EXPECT_THAT(outcome, FieldsAre(0, HasSubstr(R"("status": "running")"), ""));
  expect_complete();
  EXPECT_EQ(result()["total_output_tokens"], Json(640));
}

TEST_F(WindowCommand, TakesTheTimesOfAResultThatHasThem) {
  space.write("result.json", kTimedResult);

  ASSERT_EQ(mark({"--result", "result.json"}).status, 0);

  expect_complete();
  EXPECT_EQ(window().duration, 10.01);
  EXPECT_EQ(result()["completed"], Json(3));
  EXPECT_EQ(space.read("result.json"), kTimedResult);
}

TEST_F(WindowCommand, AddsItsOwnTimesToAResultWithoutAny) {
  ASSERT_EQ(mark({"--result", "r.json", "--", "sh", "-c", R"(echo '{"output_throughput": 5.5}' > r.json)"}).status, 0);

  expect_complete();
  EXPECT_EQ(result()["output_throughput"], Json(5.5));
}

TEST_F(WindowCommand, OpensAndClosesInTwoCalls) {
  EXPECT_THAT(mark({"--end"}), FieldsAre(1, "", HasSubstr("no window is open for concurrency 8")));
  ASSERT_EQ(mark({"--start"}).status, 0);
  ASSERT_EQ(mark({"--end", "--completed", "80"}).status, 0);

  expect_complete();
}

TEST_F(WindowCommand, AFailedCommandFailsTheWindowAndKeepsItsStatus) {
  EXPECT_EQ(mark({"--", "sh", "-c", "exit 7"}).status, 7);

  EXPECT_EQ(window().status, record::WindowStatus::failed);
  EXPECT_EQ(window().reason, "the command exited with status 7");
}

TEST_F(WindowCommand, RefusesAStaleResultAndOneOfAnotherConcurrency) {
  space.write("old.json", kTimedResult);
  space.write("other.json", R"({"max_concurrency": 4})");

  EXPECT_THAT(mark({"--result", "old.json", "--", "true"}), FieldsAre(1, "", HasSubstr("an earlier run")));
  EXPECT_THAT(mark({"--result", "other.json", "--", "true"}),
              FieldsAre(1, "", HasSubstr("max_concurrency is 4, not 8")));
  EXPECT_EQ(window().status, record::WindowStatus::failed);
}

TEST_F(WindowCommand, PassesASignalOnToTheCommand) {
  const auto marker = space.start_srtctl(command({"--", "sh", "-c", "echo up; exec sleep 600"}));
  ASSERT_TRUE(eventually([&] { return marker->out() == "up\n"; }));

  marker->signal(SIGTERM);

  EXPECT_EQ(marker->wait().status, 128 + SIGTERM);
  EXPECT_EQ(window().status, record::WindowStatus::failed);
}

TEST_F(WindowCommand, OnlyRunsTheCommandWithoutTelemetry) {
  space.environment.erase("SRT_MEASUREMENT_WINDOW_DIR");

  EXPECT_THAT(mark({"--", "echo", "hello"}), FieldsAre(0, "hello\n", ""));
  EXPECT_EQ(mark({"--end"}).status, 0);
  EXPECT_FALSE(path_exists(space.path("logs")));
}

}  // namespace srtctl::test
