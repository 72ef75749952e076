#include "srtctl/bench/campaign.hpp"

#include <climits>
#include <csignal>
#include <future>
#include <map>
#include <random>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/figures.hpp"
#include "srtctl/base/random.hpp"
#include "srtctl/bench/controls.hpp"
#include "srtctl/bench/limits.hpp"
#include "srtctl/bench/progress.hpp"
#include "srtctl/bench/result_file.hpp"
#include "srtctl/record/window.hpp"
#include "srtctl/results/point.hpp"
#include "srtctl/results/search.hpp"

namespace srtctl::bench {
namespace {

constexpr double kWarmupRate = 250;
constexpr int kTrialTokens = 10;

/// Says why another run would waste the GPUs' time. Returns an empty text if the campaign can go on.
std::string reason_to_stop(const Run& run) {
  if (run.ending != Ending::finished) return run.problem;
  const bool any_succeeded = std::ranges::any_of(run.replies, [](const Reply& reply) { return !reply.fault; });
  return any_succeeded ? "" : "no request succeeded: " + printable(run.replies.front().error);
}

std::string headline(const record::Point& point, bool simulated) {
  std::string line = fmt::format("{}{}: ", point.id().describe(), simulated ? " (simulated)" : "");
  if (point.output_tokens_per_second) {
    line += fmt::format("{:.1f} output tok/s, median TTFT {} ms, TPOT {} ms, ", *point.output_tokens_per_second,
                        figure_cell(point.median_ttft_ms, 1), figure_cell(point.median_tpot_ms, 2));
  }
  if (point.attainment)
    line +=
        fmt::format("goodput {} req/s, attainment {:.1f} %, ", figure_cell(point.goodput, 2), 100 * *point.attainment);
  line += point.valid ? "valid" : "invalid: " + join(point.reasons, ", ");
  for (const std::string& note : point.notes) line += "\n  " + note;
  return line;
}

class Session {
 public:
  Session(Campaign campaign, const PromptSource& prompts) : campaign_(std::move(campaign)), prompts_(prompts) {
    campaign_.seed =
        workload_.seed ? static_cast<std::uint32_t>(*workload_.seed) : std::random_device()() % INT_MAX + 1;
  }

  Result<std::vector<record::Point>> run() {
    TRY(send_trial());
    {
      const Profiling profiling(workload_);
      TRY(campaign_.benchmark.search ? search(*campaign_.benchmark.search) : measure_all());
    }
    TRY(finish_saving());
    const std::vector<record::PointId> wanted = campaign_.benchmark.points();
    for (std::size_t i = points_.size(); i < wanted.size(); ++i) {
      points_.push_back(results::point_without_result(wanted[i]));
    }
    if (const std::string means = table_of_repeats(points_); !means.empty()) printer_.say(std::string(trim(means)));
    return points_;
  }

 private:
  Result<> measure_all() {
    for (const record::PointId& point : campaign_.benchmark.points()) {
      if (!TRY(measure(point))) break;
    }
    return {};
  }

  Result<> search(plan::Search state) {
    std::map<int, int> times_probed;
    TRY(results::write_search(campaign_.logs, state, campaign_.simulated));
    while (const auto concurrency = results::next_probe(state)) {
      TRY(measure({campaign_.benchmark.name, *concurrency, ++times_probed[*concurrency]}));
      TRY(finish_saving());
      const record::Point& probe = points_.back();
      if (!probe.valid) break;
      state.probes.push_back({*concurrency, probe.attainment.value_or(0), last_request_count_});
      TRY(results::write_search(campaign_.logs, state, campaign_.simulated));
    }
    printer_.say("search: " + results::describe(state));
    return {};
  }

  /// `run_name` makes this run's prompts differ from those of other runs.
  Result<Batch> batch_of(Selection selection, const std::string& run_name, double rate) const {
    selection.openings = stream_of(campaign_.seed, fmt::format("{} {} {}", run_name, workload_.isl, workload_.osl));
    return prompts_(selection, rate);
  }

  Result<Batch> measured_batch(const record::PointId& id) {
    const Selection selection = measured_requests(campaign_.benchmark, id.concurrency);
    const bool is_first = std::exchange(last_request_count_, 1) == 0 && !campaign_.benchmark.search;
    const bool is_sa_benchs_own = is_first && (workload_.seed ? workload_.seed == 0 : campaign_.server_is_fresh);
    Batch batch = TRY(is_sa_benchs_own ? prompts_(selection, workload_.request_rate)
                                       : batch_of(selection, id.describe(), workload_.request_rate));
    last_request_count_ = std::ssize(batch.requests);
    return batch;
  }

  Run send(Batch batch, int concurrency, const std::string& label) {
    Load load(loop_, campaign_.server, workload_, std::move(batch), concurrency);
    current_ = &load;
    Run run = load.run(
        [&](std::size_t done, std::size_t total, Seconds elapsed) { printer_.show(label, done, total, elapsed); });
    current_ = nullptr;
    return run;
  }

  /// Finds a wrong model name, tokenizer or prompt mode before anything is measured.
  Result<> send_trial() {
    // The trial's prompt is new even with a seed, so it shows what the server reports for a prompt that is not cached.
    Batch batch = TRY(batch_of(kTrialRequest, random_hex(16), 0));
    batch.requests[0].output_tokens = std::min(batch.requests[0].output_tokens, kTrialTokens);
    const Run run = send(std::move(batch), 1, "trial request");
    const Reply& reply = run.replies[0];
    if (reply.is_simulated) campaign_.simulated = true;
    const Request& request = run.requests[0];
    campaign_.overstates_cache =
        workload_.dataset_file.empty() && reply.cached_tokens > (request.prompt_tokens + request.shared_tokens) / 2;
    if (!reply.fault) return {};
    if (run.ending != Ending::finished) return fail("the trial request failed: {}", run.problem);
    return fail("the trial request failed ({}): {}", name_of(*reply.fault), printable(reply.error))
        .help(reply.fault == Fault::prompt_length ? "the client's tokenizer is not the server's" : "");
  }

  /// Returns false if the benchmark cannot go on.
  Result<bool> measure(const record::PointId& id) {
    const int concurrency = id.concurrency;
    const std::string label = id.describe();
    Batch batch = TRY(measured_batch(id));
    record::Window window{.benchmark_type = campaign_.benchmark.type,
                          .result_path = results::result_path(workload_, campaign_.gpus, id),
                          .concurrency = concurrency};
    if (const Selection selection = warmup_requests(campaign_.benchmark, concurrency); selection.count > 0) {
      const Run warmup =
          send(TRY(batch_of(selection, label + ", warm-up", kWarmupRate)), concurrency, label + ", warm-up");
      if (!reason_to_stop(warmup).empty()) {
        TRY(finish_saving());
        points_.push_back(TRY(save(id, window, in_place_of_measuring(warmup, std::move(batch)))));
        return false;
      }
    }
    TRY(finish_saving());

    const SlowDown slow_down(loop_, workload_);
    window.benchmark_start_time_unix = unix_now();
    TRY(mark(window));
    Run run = send(std::move(batch), concurrency, label);
    const bool goes_on = reason_to_stop(run).empty();
    // A large result takes seconds to write, so it is written while the next warm-up runs.
    saving_ =
        std::async(std::launch::async, [this, id, window, run = std::move(run)] { return save(id, window, run); });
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

  Result<record::Point> save(const record::PointId& id, record::Window window, const Run& run) {
    TRY(make_directories((campaign_.logs / window.result_path).parent_path()));
    const auto result = write_result(campaign_.logs / window.result_path, campaign_, id.concurrency, run);
    record::Point point = result ? results::point_of(id, window.result_path, result)
                                 : results::point_without_result(id, "result_not_saved");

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
    printer_.say(headline(point, campaign_.simulated));
    return point;
  }

  Result<> finish_saving() {
    if (saving_.valid()) points_.push_back(TRY(saving_.get()));
    return {};
  }

  Result<> mark(record::Window window) const {
    window.result_path = (campaign_.window_prefix / window.result_path).lexically_normal();

    return campaign_.windows.empty() ? Result<>() : record::write_window(campaign_.windows, window);
  }

  Campaign campaign_;
  const plan::Workload& workload_ = campaign_.benchmark.load;
  const PromptSource& prompts_;
  std::int64_t last_request_count_ = 0;  // The number of requests in the latest measured run.
  ProgressPrinter printer_{campaign_.progress};
  EventLoop loop_;
  Load* current_ = nullptr;
  // Signals are delivered only while the event loop runs, and the loop runs only while requests are being sent.
  SignalWatch signals_{loop_, {SIGTERM, SIGINT}, [this](int) { current_->interrupt(); }};
  std::vector<record::Point> points_;
  std::future<Result<record::Point>> saving_;
};

}  // namespace

Result<std::vector<record::Point>> run_campaign(const Campaign& campaign) {
  const plan::Benchmark& benchmark = campaign.benchmark;
  TRY(check_runnable(benchmark));
  const PromptSource prompts = TRY(open_prompts(benchmark));
  TRY(make_directories(campaign.result_folder()));
  return Session(campaign, prompts).run();
}

Result<Campaign> campaign_against(const plan::Plan& plan, plan::Benchmark benchmark, const Path& logs) {
  const std::string url = net::http_url(plan.health.address, plan.health.port);
  const Server server = TRY(find_server(url, environment_variable("OPENAI_API_KEY")));
  return Campaign{.benchmark = std::move(benchmark),
                  .gpus = plan.gpus(),
                  .server = server,
                  .logs = logs,
                  .simulated = plan.simulated};
}

Result<Campaign> campaign_of_job(const plan::Plan& plan, const record::JobDirectory& job, std::string_view name) {
  const auto* benchmark = find_where(plan.benchmarks, [&](const plan::Benchmark& candidate) {
    return candidate.client == plan::Client::native && (name.empty() || candidate.name == name);
  });
  if (!benchmark) return fail("the job in {} has no such {} benchmark", job.root, plan::kNativeType);
  Campaign campaign = TRY(campaign_against(plan, *benchmark, job.logs() / benchmark->folder()));
  if (plan.measures_power()) campaign.windows = results::windows_of(plan, *benchmark, job);
  campaign.server_is_fresh = benchmark == &plan.benchmarks.front() && !path_exists(campaign.result_folder());
  return campaign;
}

}  // namespace srtctl::bench
