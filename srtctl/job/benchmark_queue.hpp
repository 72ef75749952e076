#pragma once

#include <map>

#include "srtctl/job/activity_watch.hpp"
#include "srtctl/job/step_graph.hpp"

namespace srtctl::job {

/// Runs a job's benchmarks one after another on its server. If a listed benchmark fails or hangs, the others still run,
/// for as long as the server answers.
class BenchmarkQueue {
 public:
  /// `on_done` is called once every benchmark has had its turn.
  BenchmarkQueue(const Context& context, StepGraph& steps, Callback on_done);

  /// Starts the first benchmark. Call this once the server is healthy.
  void begin();
  /// The job is ending, so no further benchmark is started.
  void stop();
  /// To be called whenever a step's state has changed.
  void update();
  /// Returns true if `step` belongs to a listed benchmark. The fault then fails only that benchmark.
  bool handle_fault(const plan::Step& step, const record::Cause& cause);

 private:
  void start_next();
  void blame(const plan::Benchmark& benchmark, record::Cause cause);
  void record_end(const plan::Benchmark& benchmark);
  void watch_for_hang();
  void record_engine_load(int tries_left);
  void drain();
  void prove_server();
  void give_up_on_server(std::string summary);

  const Context& context_;
  StepGraph& steps_;
  Callback on_done_;
  std::size_t next_ = 0;
  const plan::Benchmark* running_ = nullptr;
  std::map<std::string, record::Cause> faults_;  // By benchmark.
  Instant active_at_;                            // When the running client or the server last showed any activity.
  std::string log_end_;
  ActivityWatch activity_;
  ActivityWatch engine_load_{context_};
  Timer deadline_;
  std::unique_ptr<Prober> prober_;
};

}  // namespace srtctl::job
