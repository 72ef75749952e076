#include "srtctl/bench/benchmark.hpp"

#include <csignal>
#include <future>

#include "srtctl/base/environment.hpp"
#include "srtctl/bench/controls.hpp"
#include "srtctl/bench/points.hpp"
#include "srtctl/bench/progress.hpp"
#include "srtctl/bench/result_file.hpp"
#include "srtctl/power/package/layout.hpp"
#include "srtctl/record/result.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::bench {
namespace {

constexpr double kWarmupRate = 250;
constexpr int kTrialTokens = 10;

bool any_succeeded(const Run& run) {
  return std::ranges::any_of(run.replies, [](const Reply& reply) { return !reply.fault; });
}

/// Why no further run is worth the GPUs' time; empty if one is.
std::string reason_to_stop(const Run& run) {
  if (run.ending != Ending::finished) return run.problem;
  return any_succeeded(run) ? "" : "no request succeeded: " + printable(run.replies.front().error);
}

std::string headline(const record::Point& point, bool simulated) {
  std::string line = fmt::format("concurrency {}{}: ", point.concurrency, simulated ? " (simulated)" : "");
  if (point.output_tokens_per_second) {
    line += fmt::format("{:.1f} output tok/s, median TTFT {:.1f} ms, TPOT {:.2f} ms, ", *point.output_tokens_per_second,
                        point.median_ttft_ms.value_or(0), point.median_tpot_ms.value_or(0));
  }
  line += point.valid ? "valid" : "invalid: " + join(point.reasons, ", ");
  for (const std::string& note : point.notes) line += "\n  " + note;
  return line;
}

class Session {
 public:
  Session(const Benchmark& benchmark, const PromptSource& prompts)
      : benchmark_(benchmark), settings_(benchmark.settings), prompts_(prompts), printer_(benchmark.progress) {}

  Result<std::vector<record::Point>> run() {
    TRY(send_trial());
    {
      const Profiling profiling(settings_);
      for (const int concurrency : settings_.concurrencies) {
        if (!TRY(measure(concurrency))) break;
      }
    }
    TRY(finish_saving());
    for (std::size_t i = points_.size(); i < settings_.concurrencies.size(); ++i) {
      points_.push_back(unmeasured_point(settings_.concurrencies[i]));
    }
    return points_;
  }

 private:
  Run send(Batch batch, int concurrency, const std::string& label) {
    Load load(loop_, benchmark_.server, settings_, std::move(batch), concurrency);
    current_ = &load;
    Run run = load.run(
        [&](std::size_t done, std::size_t total, Seconds elapsed) { printer_.show(label, done, total, elapsed); });
    current_ = nullptr;
    return run;
  }

  /// Finds a wrong model name, tokenizer or prompt mode before anything is measured.
  Result<> send_trial() {
    Batch batch = TRY(prompts_.batch(kTrialRequest, 0));
    batch.requests[0].output_tokens = std::min(batch.requests[0].output_tokens, kTrialTokens);
    const Run run = send(std::move(batch), 1, "trial request");
    const Reply& reply = run.replies[0];
    if (reply.is_simulated) simulated_ = true;
    if (!reply.fault) return {};
    if (run.ending != Ending::finished) return fail("the trial request failed: {}", run.problem);
    return fail("the trial request failed ({}): {}", name_of(*reply.fault), printable(reply.error))
        .help(reply.fault == Fault::prompt_length ? "the client's tokenizer is not the server's" : "");
  }

  /// False if the benchmark cannot go on.
  Result<bool> measure(int concurrency) {
    const std::string label = fmt::format("concurrency {}", concurrency);
    Batch batch = TRY(prompts_.batch(measured_requests(settings_, concurrency), settings_.request_rate()));
    record::Window window{.benchmark_type = benchmark_.window_type,
                          .result_path = result_path(settings_, concurrency),
                          .concurrency = concurrency};
    if (const Selection selection = warmup_requests(settings_, concurrency); selection.count > 0) {
      const Run warmup = send(TRY(prompts_.batch(selection, kWarmupRate)), concurrency, label + ", warm-up");
      if (!reason_to_stop(warmup).empty()) {
        TRY(finish_saving());
        points_.push_back(TRY(save(window, in_place_of_measuring(warmup, std::move(batch)))));
        return false;
      }
    }
    TRY(finish_saving());

    const SlowDown slow_down(loop_, settings_);
    window.benchmark_start_time_unix = unix_now();
    TRY(mark(window));
    Run run = send(std::move(batch), concurrency, label);
    const bool goes_on = reason_to_stop(run).empty();
    // A large result takes seconds to write, which the next warm-up hides.
    saving_ = std::async(std::launch::async, [this, window, run = std::move(run)] { return save(window, run); });
    return goes_on;
  }

  /// A point whose warm-up failed is recorded with that cause, and with none of the warm-up's figures.
  static Run in_place_of_measuring(const Run& warmup, Batch batch) {
    const std::size_t count = batch.requests.size();
    return {.requests = std::move(batch.requests),
            .replies = std::vector<Reply>(count),
            .ending = warmup.ending == Ending::finished ? Ending::warmup_failed : warmup.ending,
            .problem = "during the warm-up, " + reason_to_stop(warmup),
            .started_unix = warmup.started_unix,
            .duration = warmup.duration};
  }

  Result<record::Point> save(record::Window window, const Run& run) {
    const auto result =
        write_result(benchmark_.logs / window.result_path, settings_, simulated_, window.concurrency, run);
    record::Point point = result ? record::point_of(*result) : record::Point{.reasons = {"result_not_saved"}};
    point.result = window.result_path;

    window.benchmark_start_time_unix = run.started_unix;
    if (!point.valid) window.reason = join(point.reasons, ", ");
    if (run.ending == Ending::interrupted) {
      window.status = record::WindowStatus::interrupted;
    } else {
      window.status = point.valid ? record::WindowStatus::completed : record::WindowStatus::failed;
      window.benchmark_end_time_unix = run.started_unix + run.duration;
      window.duration = run.duration;
    }
    TRY(mark(window));
    if (!result) return fail(result.error());
    printer_.say(headline(point, simulated_));
    return point;
  }

  Result<> finish_saving() {
    if (saving_.valid()) points_.push_back(TRY(saving_.get()));
    return {};
  }

  Result<> mark(record::Window window) const {
    window.result_path = (benchmark_.window_prefix / window.result_path).lexically_normal();

    return benchmark_.windows.empty() ? Result<>() : record::write_window(benchmark_.windows, window);
  }

  const Benchmark& benchmark_;
  const Settings& settings_;
  const PromptSource& prompts_;
  bool simulated_ = benchmark_.simulated;
  ProgressPrinter printer_;
  EventLoop loop_;
  Load* current_ = nullptr;
  // Signals are delivered only while the loop runs, which is while a load does.
  SignalWatch signals_{loop_, {SIGTERM, SIGINT}, [this](int) { current_->interrupt(); }};
  std::vector<record::Point> points_;
  std::future<Result<record::Point>> saving_;
};

}  // namespace

Result<std::vector<record::Point>> run_benchmark(const Benchmark& benchmark) {
  const Settings& settings = benchmark.settings;
  TRY(check_settings(settings));
  TRY(check_connection_limits(std::ranges::max(settings.concurrencies)));
  const auto prompts = TRY(open_prompts(settings));
  TRY(make_directories(benchmark.logs / result_path(settings, 0).parent_path()));
  return Session(benchmark, *prompts).run();
}

Result<Benchmark> benchmark_of_job(const record::JobDirectory& job) {
  const plan::Plan plan = TRY(plan::read_plan(job.plan()));
  const plan::Step* step = native_step(plan);
  if (!step) return fail("the job in {} has no {} step", job.root, kNativeType);
  const std::string url = net::http_url(plan.health.address, plan.health.port);
  const Settings settings = TRY(settings_from_params(step->params));
  const Server server = TRY(find_server(url, environment_variable("OPENAI_API_KEY")));
  return Benchmark{.settings = settings,
                   .server = server,
                   .logs = job.logs(),
                   .windows = plan.measures_power() ? power::package_of(plan, job).windows() : Path(),
                   .simulated = plan.simulated};
}

}  // namespace srtctl::bench
