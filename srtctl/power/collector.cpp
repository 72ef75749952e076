#include "srtctl/power/collector.hpp"

#include <deque>

#include "srtctl/base/limits.hpp"
#include "srtctl/power/collect/recorders.hpp"

namespace srtctl::power {
namespace {

class PollingCollector final : public Collector {
 public:
  PollingCollector(EventLoop& loop, Recorders recorders, CollectorCallbacks callbacks)
      : loop_(loop),
        recorders_(std::move(recorders)),
        callbacks_{until_ending_.guard(std::move(callbacks.on_ready)),
                   until_ending_.guard(std::move(callbacks.on_warning)),
                   until_ending_.guard(std::move(callbacks.on_exporter_down))} {}

  ~PollingCollector() override {
    if (closed_) return;
    note_reason("collector_interrupted");
    close();
  }

  void exporters_launched() override {
    if (std::exchange(launched_, true) || on_finished_ || closed_) return;
    const Instant origin = now();
    for (WatchSpec spec : recorders_.watches) {
      spec.schedule.origin = origin;
      watches_.emplace_back(loop_, client_, std::move(spec), callbacks_).poller().start();
    }
    if (recorders_.gpu) recorders_.gpu->note_running();
    schedule_round();
  }

  void exporter_lost(const std::string& step, const std::string& host) override {
    exporters_launched();
    for (Watch& watch : watches_) {
      const plan::MetricsPage& origin = watch.spec().origin;
      if (watch.lost() || origin.step != step || (!host.empty() && origin.node != host)) continue;
      if (is_gpu(watch)) note_reason(watch.proved() ? "exporter_exited" : "exporter_launch_failed");
      watch.give_up();
    }
  }

  void clock_not_synchronised(const std::string& host) override {
    if (recorders_.gpu) recorders_.gpu->note_unsynchronised_clock(host);
  }

  void benchmark_reaped() override { benchmark_reaped_ = true; }
  void interrupted() override { note_reason("collector_interrupted"); }

  void finish(std::function<void(Outcome)> on_finished) override {
    on_finished_ = std::move(on_finished);
    until_ending_.cut();
    rounds_.cancel();
    still_closing_ = watches_.size() + 1;
    for (Watch& watch : watches_) {
      if (!watch.proved() || !watch.spec().schedule.insistent) watch.poller().stop();
      watch.poller().close([this] { one_closed(); });
    }
    one_closed();
  }

 private:
  bool is_gpu(const Watch& watch) const { return watch.spec().recorder == recorders_.gpu; }

  void note_reason(std::string_view code) const {
    if (recorders_.gpu) recorders_.gpu->note_reason(code);
  }

  void schedule_round() {
    constexpr Seconds kBetweenRounds{0.1};
    rounds_.after(kBetweenRounds, [this] {
      schedule_round();
      flush();
      for (Watch& watch : watches_) watch.check_for_gap();
      if (!readiness_told_) tell_readiness();
    });
  }

  void flush() {
    for (const auto& recorder : recorders_.all) {
      const Result<> flushed = recorder->flush();
      if (flushed) continue;
      if (recorder.get() == recorders_.gpu) note_reason("collector_exception");
      if (!std::exchange(write_failed_, true))
        callbacks_.on_warning("", "telemetry is being lost: " + flushed.error().message);
    }
  }

  void tell_readiness() {
    const auto fails_job = [](const Watch& watch) { return watch.spec().stake == Stake::required && !watch.proved(); };
    const bool hopeless =
        std::ranges::any_of(watches_, [&](const Watch& watch) { return fails_job(watch) && !watch.awaited(); });
    if (!hopeless && std::ranges::any_of(watches_, &Watch::awaited)) return;
    readiness_told_ = true;
    std::vector<Shortfall> shortfalls;
    for (const Watch& watch : watches_) {
      if (watch.proved() || watch.awaited() || watch.spec().stake == Stake::nothing) continue;
      if (is_gpu(watch) && !watch.lost()) note_reason("exporter_startup_timeout");
      if (fails_job(watch)) {
        shortfalls.push_back({watch.spec().origin.step, watch.spec().origin.node, watch.describe_shortfall()});
      } else {
        callbacks_.on_warning(watch.spec().origin.node, watch.describe_shortfall());
      }
    }
    callbacks_.on_ready(shortfalls);
  }

  void one_closed() {
    if (--still_closing_ > 0) return;
    // Call back from the event loop, because the callback may destroy the HTTP client that is calling us now.
    rounds_.after(Seconds(0), [this] { std::exchange(on_finished_, nullptr)(close()); });
  }

  Outcome close() {
    closed_ = true;
    until_ending_.cut();
    Outcome outcome;
    flush();
    for (const auto& recorder : recorders_.all) {
      if (const Result<> closed = recorder->close(); !closed) outcome.faults.push_back(closed.error().message);
    }
    for (const Watch& watch : watches_) {
      if (!is_gpu(watch) && watch.spec().stake == Stake::required && watch.lost())
        outcome.faults.push_back(watch.describe_shortfall());
    }
    if (!recorders_.gpu) return outcome;
    // An error can be ignored here. Without an audit, the package is read again when the job is judged, and the fault
    // is found then.
    if (auto audit = recorders_.gpu->close_and_audit(benchmark_reaped_)) outcome.audit = *std::move(audit);
    return outcome;
  }

  EventLoop& loop_;
  Recorders recorders_;
  Lifeline until_ending_;
  CollectorCallbacks callbacks_;
  std::function<void(Outcome)> on_finished_;
  std::deque<Watch> watches_;
  Timer rounds_{loop_};
  net::HttpClient client_{loop_};  // Declared after the watches, so that its open requests are dropped first.
  std::size_t still_closing_ = 0;
  bool launched_ = false;
  bool readiness_told_ = false;
  bool write_failed_ = false;
  bool benchmark_reaped_ = false;
  bool closed_ = false;
};

}  // namespace

Result<std::unique_ptr<Collector>> Collector::start(EventLoop& loop, const plan::Plan& plan, const Package& package,
                                                    CollectorCallbacks callbacks) {
  raise_descriptor_limit();
  return std::make_unique<PollingCollector>(loop, TRY(Recorders::create(plan, package)), std::move(callbacks));
}

}  // namespace srtctl::power
