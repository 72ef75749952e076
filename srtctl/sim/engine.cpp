#include <cmath>
#include <list>

#include "srtctl/base/json_record.hpp"
#include "srtctl/sim/completion.hpp"
#include "srtctl/sim/workers.hpp"

namespace srtctl::sim {
namespace {

constexpr std::string_view kJoinPath = "/sim/join";
constexpr Seconds kJoinInterval{0.05};

// These times are about a hundredth of a real engine's, so that a published sweep takes seconds.
constexpr Seconds kPrefillOverhead{0.002};
constexpr Seconds kPrefillPerToken{1.5e-6};
constexpr Seconds kDecodePerToken{100e-6};
constexpr double kBatchAtHalfPace = 64;
constexpr Seconds kChunkInterval{0.05};
constexpr int kFewestChunks = 3;
constexpr int kUsualBatchLimit = 4096;

/// Tracks how hard the GPUs work. The load lags behind the batch size, as a real sensor's average does.
class LoadMeter {
 public:
  void set_batch(std::size_t requests) {
    read();
    const auto batch = static_cast<double>(requests);
    target_ = requests == 0 ? 0 : 0.3 + 0.7 * batch / (batch + kBatchAtHalfPace / 4);
  }

  WorkerState read() {
    constexpr double kTrailSeconds = 0.4;
    const Instant time = now();
    const double elapsed = Seconds(time - std::exchange(read_at_, time)).count();
    const double change = (target_ - state_.load) * -std::expm1(-elapsed / kTrailSeconds);
    state_.load_seconds += target_ * elapsed - change * kTrailSeconds;
    state_.load += change;
    return state_;
  }

 private:
  WorkerState state_;
  double target_ = 0;
  Instant read_at_ = now();
};

/// One task of a worker. The leader is ready once all other tasks have joined it.
class Engine : public Actor {
 public:
  explicit Engine(const Scene& scene) : scene_(scene), client_(scene.loop), join_timer_(scene.loop) {
    for (const Worker& worker : workers_of(scene.plan)) {
      if (!has(worker.steps, &scene.step)) continue;
      leader_ = worker.endpoint;
      leads_ = worker.leader == &scene.step && scene.step.nodes.front() == scene.node;
      for (const plan::Step* step : worker.steps) tasks_ += step->nodes.size();
    }
    joined_.insert(own_name());
    if (!leads_) join_leader();
  }

  double share_up(std::string_view) const override { return !leads_ || joined_.size() == tasks_ ? 1 : 0; }

  bool answer(const Exchange& exchange) override {
    if (exchange->path() == kJoinPath) {
      joined_.insert(exchange->body());
      respond_json(exchange, Json::Object{});
    } else if (exchange->path() == kStatePath) {
      WorkerState state = meter_.read();
      state.up = share_up("") == 1;
      respond_json(exchange, record_to_json(state));
    } else if (asks_for_metrics(exchange)) {
      exchange->respond(200, "text/plain", metrics_page());
    } else if (asks_for_completion(exchange) && share_up("") == 1) {
      if (const auto completion = read_completion(exchange, model())) admit(exchange, *completion);
    } else {
      return false;
    }
    return true;
  }

 private:
  struct Sequence {
    Sequence(EventLoop& loop, Exchange request, const Completion& wanted)
        : exchange(std::move(request)), completion(wanted), timer(loop) {}

    Exchange exchange;
    Completion completion;
    Timer timer;
    int sent = 0;
    bool fails = false;
  };
  using Running = std::list<Sequence>::iterator;

  const std::string& model() const { return scene_.plan.served_model; }
  std::string own_name() const { return dump_json(scene_.step.name + "@" + scene_.node); }
  double slowdown() const { return scene_.slowness * (1 + static_cast<double>(batch_.size()) / kBatchAtHalfPace); }

  /// The task never stops joining, because the leader may be restarted.
  void join_leader() {
    client_.send({.url = net::http_url(leader_.address, leader_.port, kJoinPath), .method = "POST", .body = own_name()},
                 [this](const net::HttpResponse& response) {
                   join_timer_.after(response.ok() ? Seconds(2) : kJoinInterval, [this] { join_leader(); });
                 });
  }

  bool asks_for_metrics(const Exchange& exchange) const {
    return std::ranges::any_of(scene_.plan.activity.pages, [&](const plan::MetricsPage& page) {
      return page.step == scene_.step.name && page.path == exchange->path();
    });
  }

  /// Publishes metrics under the real engine's names. The KV cache counts as full when the batch is full.
  std::string metrics_page() const {
    const plan::Activity& activity = scene_.plan.activity;
    const auto running = static_cast<double>(batch_.size());
    std::string page = "srtctl_simulated 1\n";
    for (const auto& [gauges, value] : {std::pair{&activity.request_gauges, running},
                                        {&activity.waiting_gauges, static_cast<double>(waiting_.size())},
                                        {&activity.kv_gauges, running / static_cast<double>(batch_limit_)}}) {
      if (!gauges->empty()) page += fmt::format("{} {}\n", gauges->front(), value);
    }
    return page;
  }

  void admit(const Exchange& exchange, const Completion& completion) {
    if (batch_.size() >= batch_limit_) return waiting_.push_back({exchange, completion});
    const Running sequence = batch_.emplace(batch_.end(), scene_.loop, exchange, completion);
    meter_.set_batch(batch_.size());
    sequence->fails = scene_.failing_every > 0 && ++admitted_ % scene_.failing_every == 0;
    const Seconds prefill = kPrefillOverhead + kPrefillPerToken * (completion.prefilled ? 0 : completion.prompt_tokens);
    sequence->timer.after(prefill * slowdown(), [this, sequence] { after_prefill(sequence); });
  }

  void after_prefill(Running sequence) {
    if (sequence->exchange->path() == kPrefillPath) {
      if (scene_.is_stalled) return;
      respond_json(sequence->exchange, Json::Object{});
      return retire(sequence);
    }
    if (sequence->completion.stream) sequence->exchange->begin_stream("text/event-stream");
    emit(sequence, 1);
  }

  void emit(Running sequence, int tokens) {
    const Completion& completion = sequence->completion;
    net::HttpExchange& exchange = *sequence->exchange;
    const bool is_midway = sequence->sent > 0;
    if (is_midway && scene_.is_stalled) return;
    if (is_midway && (sequence->fails || scene_.has_crashed) && completion.stream) {
      exchange.write("data: {\"error\":{\"message\":\"simulated failure\"}}\n\n");
      exchange.end_stream();
      return retire(sequence);
    }
    sequence->sent += tokens;
    const bool is_last = sequence->sent >= completion.output_tokens;
    if (completion.stream) exchange.write(completion_event(completion, model(), tokens, is_last));
    if (is_last && completion.stream) exchange.end_stream();
    if (is_last && !completion.stream) exchange.respond(200, "application/json", whole_completion(completion, model()));
    if (is_last || !exchange.connected()) return retire(sequence);
    decode_chunk(sequence);
  }

  void decode_chunk(Running sequence) {
    const int total = sequence->completion.output_tokens;
    const Seconds per_token = kDecodePerToken * slowdown();
    const double fitting = std::min<double>(kChunkInterval / per_token, std::ceil(1.0 * total / kFewestChunks));
    const int tokens = std::clamp(static_cast<int>(fitting), 1, total - sequence->sent);
    sequence->timer.after(per_token * tokens, [this, sequence, tokens] { emit(sequence, tokens); });
  }

  void retire(Running sequence) {
    batch_.erase(sequence);
    meter_.set_batch(batch_.size());
    while (!waiting_.empty() && batch_.size() < batch_limit_) {
      const auto [exchange, completion] = std::move(waiting_.front());
      waiting_.pop_front();
      if (exchange->connected()) admit(exchange, completion);
    }
  }

  const Scene& scene_;
  net::HttpClient client_;
  Timer join_timer_;
  net::Endpoint leader_;
  bool leads_ = false;
  std::size_t tasks_ = 0;
  std::set<std::string> joined_;
  std::list<Sequence> batch_;
  std::size_t batch_limit_ = scene_.plan.activity.batch_limits.get(scene_.step.role, kUsualBatchLimit);
  std::list<std::pair<Exchange, Completion>> waiting_;
  LoadMeter meter_;
  std::int64_t admitted_ = 0;
};

}  // namespace

std::unique_ptr<Actor> make_engine(const Scene& scene) { return std::make_unique<Engine>(scene); }

}  // namespace srtctl::sim
