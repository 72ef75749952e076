#pragma once

#include <functional>
#include <vector>

#include "srtctl/bench/reply.hpp"
#include "srtctl/bench/server.hpp"

namespace srtctl::bench {

BOOST_DEFINE_ENUM_CLASS(Ending, finished, stalled, interrupted, warmup_failed, prompts_unreadable)

/// What one batch of requests gave. Times are in seconds.
struct Run {
  std::vector<Request> requests;
  std::vector<Reply> replies;  // One reply for each request.
  Ending ending = Ending::finished;
  std::string problem;  // Why the run did not finish.
  double started_unix = 0;
  double duration = 0;
  double cpu_time = 0;
  double mean_lag = 0;  // How long a chunk that arrived at a random moment would wait for the client to read it.
  double max_lag = 0;
  std::vector<double> release_times;
  Words notes;
};

/// Sends a batch over a fixed number of slots, first come first served.
class Load {
 public:
  using Progress = std::function<void(std::size_t done, std::size_t total, Seconds elapsed)>;

  Load(EventLoop& loop, const Server& server, const plan::Workload& workload, Batch batch, int concurrency);
  ~Load();

  /// Runs the loop until the batch is done, no token has come for the stall timeout, or interrupt() is called.
  Run run(Progress on_progress);
  void interrupt() { end(Ending::interrupted, "the benchmark was interrupted"); }

 private:
  class Slot;

  double elapsed() const { return since(start_).count(); }
  Instant instant_at(double seconds) const;
  void schedule_starts();
  void start_some();
  void start_next();
  void on_reply(Slot& slot);
  void tick(double due);
  void end(Ending ending, std::string problem = "");

  EventLoop& loop_;
  const plan::Workload& workload_;
  Batch batch_;
  std::string head_;
  std::string body_start_;
  std::string body_;
  std::vector<std::unique_ptr<Slot>> slots_;
  std::vector<Slot*> free_slots_;
  std::vector<Slot*> lingering_;  // Slots whose answer is complete, but whose server has not yet ended the stream.
  Timer release_timer_{loop_};
  Timer tick_timer_{loop_};
  Lifeline lifeline_;
  bool is_start_scheduled_ = false;
  Progress on_progress_;

  Run run_;
  Instant start_;
  std::size_t started_ = 0;
  std::size_t done_ = 0;
  double last_activity_ = 0;
  double squared_lags_ = 0;
  bool has_ended_ = false;
};

}  // namespace srtctl::bench
