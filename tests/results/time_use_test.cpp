#include "srtctl/results/time_use.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

/// A job of 3,600 GPUs, so that a second is a GPU-hour.
class TimeUse : public Test {
 protected:
  using enum record::EventType;

  void at(double seconds, record::EventType type, const std::string& name = "") {
    events_.push_back(
        {.time = 1000 + seconds, .type = type, .step = name, .message = name, .data = Json::Object{{"image", "x"}}});
  }
  std::string split(record::Status status, double end, const std::vector<results::Point>& points = {}) const {
    const record::Verdict verdict{.status = status,
                                  .started_at = 1000,
                                  .ended_at = 1000 + end,
                                  .gpus = 3600,
                                  .points = {points.begin(), points.end()}};
    return results::gpu_hours_of(plan_, verdict, events_, points).describe(false);
  }
  void SetUp() override {
    at(1, phase, "startup");
    at(1, step_started, "etcd");
    at(1, step_held, "agg-0");
    at(1, step_held, "benchmark");
    at(9, container_started, "etcd");
    at(11, container_started, "agg-0");
    at(15, container_started, "benchmark");
    at(31, phase, "benchmark");
    point_.valid = true;
    point_.summary = Json::Object{{"duration", 20}};
  }

  plan::Plan plan_{.steps = {{.name = "etcd"},
                             {.name = "agg-0", .kind = plan::StepKind::worker},
                             {.name = "benchmark", .kind = plan::StepKind::benchmark}},
                   .benchmarks = {{.client = plan::Client::native, .step = "benchmark"},
                                  {.name = "gsm8k", .client = plan::Client::eval, .step = "eval"}}};
  std::vector<record::Event> events_;
  results::Point point_;
};

TEST_F(TimeUse, EverySecondIsChargedOnce) {
  at(76, benchmark_ended, "benchmark");
  at(76, step_started, "eval");
  at(80, container_started, "eval");
  at(87, benchmark_ended, "eval");
  at(87, phase, "teardown");
  EXPECT_EQ(split(record::Status::completed, 90, {point_, point_}),
            "GPU-hours: 90.00 (container start 14.00, model load 21.00, warm-up 5.00, measurement 40.00, evals 7.00, "
            "teardown 3.00)\n");
}

TEST_F(TimeUse, AHoldIsLostAndSoIsAJobThatDeliveredNothing) {
  at(56, phase, "teardown");
  at(56, job_held);
  EXPECT_EQ(
      split(record::Status::failed, 100, {point_}),
      "GPU-hours: 100.00 (container start 10.00, model load 21.00, warm-up 5.00, measurement 20.00, lost 44.00)\n");
  EXPECT_EQ(split(record::Status::failed, 100), "GPU-hours: 100.00 (lost 100.00)\n");
}

}  // namespace srtctl::test
