#include "srtctl/bench/load.hpp"

#include <ctime>

namespace srtctl::bench {
namespace {

constexpr double kTick = 0.005;
// Each turn of the loop starts one request, plus one more for every this many requests that wait. Starting them all at
// once would leave the first tokens of the early requests unread, and add that wait to their TTFT.
constexpr std::size_t kBacklogPerExtraStart = 128;

/// After `[DONE]`, a server normally ends its response at once, and the connection can then be used again.
constexpr double kWaitForTheEnd = 0.02;

double thread_cpu_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// The server's counts are used because a data set's own lengths are only its author's figures, or estimates.
void count_prompts_as_the_server_does(Run& run) {
  for (std::size_t i = 0; i < run.requests.size(); ++i) {
    Request& request = run.requests[i];
    const std::int64_t counted = run.replies[i].prompt_tokens.value_or(0);
    if (request.exact_prompt_tokens || counted == 0 || !std::in_range<int>(counted)) continue;
    if (request.is_estimate || is_length_off(counted, request.prompt_tokens))
      request.prompt_tokens = static_cast<int>(counted);
    request.is_estimate = false;
  }
}

}  // namespace

class Load::Slot : public net::StreamListener {
 public:
  Slot(Load& load, const net::Endpoint& server) : load_(load), stream_(load.loop_, server) {}

  void send(std::size_t index, std::string message) {
    Reply& reply = load_.run_.replies[index];
    reader_.emplace(load_.run_.requests[index], reply);
    started_ = reply.started = load_.elapsed();
    stream_.send(std::move(message), load_.workload_.reuse_http_connections, *this);
  }

  void on_head(int status, std::string_view) override { reader_->set_status(status); }

  void on_body(std::string_view bytes) override {
    const double time = load_.elapsed();
    if (reader_->read(bytes, time - started_)) load_.last_activity_ = time;
    if (!reader_->has_heard_enough() || heard_enough_at_) return;
    heard_enough_at_ = time;
    load_.lingering_.push_back(this);
  }

  void on_end(std::string_view error) override {
    heard_enough_at_.reset();
    reader_->finish(error, load_.elapsed() - started_);
    load_.on_reply(*this);
  }

  /// Ends a request whose answer is complete, but whose server keeps the stream open for too long. Returns false while
  /// the server still has time.
  bool stop_lingering(double time) {
    if (!heard_enough_at_) return true;
    if (time - *heard_enough_at_ < kWaitForTheEnd) return false;
    stream_.hang_up();
    on_end("");
    return true;
  }

 private:
  Load& load_;
  net::HttpStream stream_;
  std::optional<ReplyReader> reader_;
  double started_ = 0;
  std::optional<double> heard_enough_at_;
};

Load::Load(EventLoop& loop, const Server& server, const plan::Workload& workload, Batch batch, int concurrency)
    : loop_(loop),
      workload_(workload),
      batch_(std::move(batch)),
      head_(net::request_head("POST", server.host, server.completions_path, workload.reuse_http_connections)),
      body_start_(fmt::format(R"({{"model":{},"prompt":)", dump_json(workload.model))) {
  if (!server.api_key.empty()) head_ += fmt::format("Authorization: Bearer {}\r\n", server.api_key);
  run_.requests = std::move(batch_.requests);
  run_.replies.resize(run_.requests.size());
  for (int i = 0; i < concurrency; ++i) {
    free_slots_.push_back(slots_.emplace_back(std::make_unique<Slot>(*this, server.endpoint)).get());
  }
}

Load::~Load() = default;

Run Load::run(Progress on_progress) {
  on_progress_ = std::move(on_progress);
  const double cpu_before = thread_cpu_time();
  run_.started_unix = unix_now();
  start_ = now();
  tick(0);
  schedule_starts();
  loop_.run();
  slots_.clear();
  run_.release_times = std::move(batch_.release_times);
  run_.notes = std::move(batch_.notes);
  count_prompts_as_the_server_does(run_);
  run_.cpu_time = thread_cpu_time() - cpu_before;
  // A run counts as at least one second long, so that a single hiccup does not spoil a very short run.
  run_.mean_lag = squared_lags_ / 2 / std::max(run_.duration, 1.0);
  return std::move(run_);
}

Instant Load::instant_at(double seconds) const {
  return start_ + std::chrono::duration_cast<Instant::duration>(Seconds(std::min(seconds, 1e9)));
}

void Load::schedule_starts() {
  if (has_ended_ || free_slots_.empty() || started_ == run_.requests.size()) return;
  if (const double release = batch_.release_times[started_]; release > elapsed()) {
    return release_timer_.at(instant_at(release), [this] { schedule_starts(); });
  }
  if (!std::exchange(is_start_scheduled_, true)) loop_.post(lifeline_.guard([this] { start_some(); }));
}

void Load::start_some() {
  is_start_scheduled_ = false;
  const auto released = std::ranges::upper_bound(batch_.release_times, elapsed()) - batch_.release_times.begin();
  const std::size_t backlog = std::min(free_slots_.size(), released - started_);
  for (std::size_t i = 0; i < backlog && !has_ended_; i += kBacklogPerExtraStart) start_next();
  schedule_starts();
}

void Load::start_next() {
  body_ = body_start_;
  if (const auto read = batch_.append_prompt(started_, body_); !read) {
    return end(Ending::prompts_unreadable, read.error().message);
  }
  body_ += fmt::format(R"(,"temperature":0.0,"max_tokens":{},"logprobs":null,"stream":true,)"
                       R"("stream_options":{{"include_usage":true}},"ignore_eos":true}})",
                       run_.requests[started_].output_tokens);
  if (started_ == done_) last_activity_ = elapsed();  // No request was open, so the server was not stalling.
  Slot* slot = free_slots_.back();
  free_slots_.pop_back();
  slot->send(started_++, net::request_message(head_, body_));
}

void Load::on_reply(Slot& slot) {
  free_slots_.push_back(&slot);
  if (++done_ == run_.requests.size()) return end(Ending::finished);
  schedule_starts();
}

void Load::tick(double due) {
  const double time = elapsed();
  const double lag = time - due;
  squared_lags_ += lag * lag;
  run_.max_lag = std::max(run_.max_lag, lag);
  std::erase_if(lingering_, [time](Slot* slot) { return slot->stop_lingering(time); });
  if (has_ended_) return;
  // Compare with the time at which this tick was due, and not with now. If the client itself was held up, tokens may
  // have arrived that it has not read yet.
  if (started_ > done_ && Seconds(due - last_activity_) > workload_.stall_timeout_seconds) {
    return end(Ending::stalled,
               fmt::format("no token came for {} on {}", format_duration(workload_.stall_timeout_seconds),
                           count_of(started_ - done_, "open request")));
  }
  on_progress_(done_, run_.requests.size(), Seconds(time));
  tick_timer_.at(instant_at(time + kTick), [this, next = time + kTick] { tick(next); });
}

void Load::end(Ending ending, std::string problem) {
  if (std::exchange(has_ended_, true)) return;
  run_.ending = ending;
  run_.problem = std::move(problem);
  run_.duration = elapsed();
  tick_timer_.cancel();
  release_timer_.cancel();
  loop_.stop();
}

}  // namespace srtctl::bench
