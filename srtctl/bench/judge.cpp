#include "srtctl/bench/judge.hpp"

#include "srtctl/base/statistics.hpp"
#include "srtctl/base/version.hpp"

namespace srtctl::bench {
namespace {

constexpr double kToleratedFailures = 0.05;
constexpr double kToleratedLagShare = 0.05;  // As a share of the median TTFT.
constexpr double kNotableLag = 0.005;
constexpr double kSpoilingLag = 0.025;
constexpr double kNotableCacheShare = 0.05;
constexpr double kSpoilingCacheShare = 0.1;
constexpr double kReachedRateShare = 0.9;

void judge_failures(bool is_probe, const Run& run, results::Measurement& verdict) {
  TextMap examples;
  int failed = 0;
  for (const Reply& reply : run.replies) {
    if (!reply.fault) continue;
    ++verdict.failures[name_of(*reply.fault)];
    if (reply.fault == Fault::unfinished) continue;
    ++failed;
    examples.set_default(name_of(*reply.fault), reply.error);
  }
  if (failed > kToleratedFailures * static_cast<double>(run.replies.size())) {
    // In a search, failed requests leave the point valid. The search is measuring when an overloaded server starts to
    // refuse requests.
    verdict.withheld = is_probe;
    if (!is_probe) verdict.reasons.emplace_back("failed_requests");
  }
  for (const auto& [cause, example] : examples) {
    verdict.notes.push_back(fmt::format("{} of {} requests failed ({}): {}", verdict.failures[cause],
                                        run.replies.size(), cause, printable(example)));
  }
}

void judge_prompts(const Run& run, results::Measurement& verdict) {
  std::int64_t nominal = 0;
  std::int64_t prompts = 0;
  for (std::size_t i = 0; i < run.replies.size(); ++i) {
    const Reply& reply = run.replies[i];
    if (reply.fault || reply.prompt_tokens.value_or(0) == 0) continue;
    ++prompts;
    nominal += run.requests[i].prompt_tokens;
    verdict.server_prompt_tokens += *reply.prompt_tokens;
    if (reply.cached_tokens)
      verdict.cached_prompt_tokens = verdict.cached_prompt_tokens.value_or(0) + *reply.cached_tokens;
  }
  if (is_length_off(verdict.server_prompt_tokens, nominal, prompts)) {
    verdict.reasons.emplace_back("prompt_length");
    verdict.notes.push_back(fmt::format("the server counted {} prompt tokens where the result counts {}",
                                        verdict.server_prompt_tokens, nominal));
  }
  if (const auto guessed = std::ranges::count(run.requests, true, &Request::is_estimate); guessed > 0 && prompts == 0) {
    verdict.notes.push_back(
        fmt::format("neither the data set nor the server counts the tokens of {}, so the input tokens are an estimate",
                    count_of(guessed, "prompt")));
  }
}

void judge_cache(const Campaign& campaign, const Run& run, results::Measurement& verdict) {
  std::int64_t unexplained = 0;
  for (std::size_t i = 0; i < run.replies.size(); ++i) {
    if (run.replies[i].fault) continue;
    unexplained += std::max<std::int64_t>(run.replies[i].cached_tokens.value_or(0) - run.requests[i].shared_tokens, 0);
  }
  const auto share_of = [&](std::int64_t tokens) {
    return static_cast<double>(tokens) / static_cast<double>(std::max<std::int64_t>(verdict.server_prompt_tokens, 1));
  };
  const double cached = share_of(verdict.cached_prompt_tokens.value_or(0));
  if (cached <= kNotableCacheShare) return;
  // Random prompts repeat only if the user gave a seed. Without a seed, a disaggregated server that reports cached
  // tokens is counting the tokens that it transferred.
  const plan::Workload& workload = campaign.benchmark.load;
  if (campaign.overstates_cache || (campaign.gpus.disaggregated() && !workload.seed && workload.dataset_file.empty())) {
    return verdict.notes.push_back(
        fmt::format("the server reports {:.0f}% of the prompt tokens as cached; it reports that for new prompts too, "
                    "as a decode worker may",
                    100 * cached));
  }
  verdict.notes.push_back(fmt::format("{:.0f}% of the prompt tokens came from the prefix cache", 100 * cached));
  if (workload.dataset_file.empty() && share_of(unexplained) > kSpoilingCacheShare)
    verdict.reasons.emplace_back("prefix_cache");
}

void judge_streaming(const Run& run, results::Measurement& verdict) {
  const auto untimed = std::ranges::count_if(
      run.replies, [](const Reply& reply) { return !reply.fault && reply.output_tokens > 1 && reply.came_at_once; });
  if (untimed == 0) return;
  verdict.notes.push_back(fmt::format("{} of {} answers came in one piece, so their TPOT and ITL are unknown", untimed,
                                      run.replies.size()));
}

void judge_rate(double offered, const Run& run, const Statistics& statistics, results::Measurement& verdict) {
  std::vector<double> waits;
  for (std::size_t i = 0; i < run.release_times.size() && run.replies[i].started > 0; ++i) {
    waits.push_back(std::max(run.replies[i].started - run.release_times[i], 0.0));
  }
  if (waits.empty()) return;
  verdict.offered_request_rate = offered;
  verdict.achieved_request_rate = static_cast<double>(statistics.completed) / run.duration;
  verdict.mean_slot_wait_seconds = sample_of(waits).mean;
  verdict.max_slot_wait_seconds = std::ranges::max(waits);
  // Judge by when the last request started, and not by the achieved rate. In a short run, random arrivals and the last
  // answers distort that rate.
  const double last_start = run.replies[waits.size() - 1].started;
  if (waits.back() < kSpoilingLag || last_start - waits.back() >= kReachedRateShare * last_start) return;
  verdict.notes.push_back(
      fmt::format("the request rate was not reached: {:g} a second were offered, and {:.3g} achieved. Requests waited "
                  "{:.3g} s on average for a slot, which TTFT and E2EL leave out",
                  offered, *verdict.achieved_request_rate, *verdict.mean_slot_wait_seconds));
}

void judge_lag(const Run& run, const Statistics& statistics, results::Measurement& verdict) {
  if (run.mean_lag < std::max(kNotableLag, kToleratedLagShare * statistics.ttft.value_or(Distribution()).median))
    return;
  if (run.mean_lag >= kSpoilingLag) verdict.reasons.emplace_back("client_lag");
  verdict.notes.push_back(fmt::format("chunks waited {:.0f} ms on average for the client, which used {:.0f}% of a core",
                                      1000 * run.mean_lag, 100 * run.cpu_time / run.duration));
}

}  // namespace

results::Measurement judge_run(const Campaign& campaign, const Run& run, const Statistics& statistics) {
  const plan::Workload& workload = campaign.benchmark.load;
  results::Measurement verdict{
      .client = fmt::format("srtctl {}", version()),
      .simulated = campaign.simulated,
      .prompt_mode = std::string(workload.dataset_file.empty() ? name_of(workload.prompt_mode) : "dataset"),
      .chat_template = workload.draws_text() && workload.use_chat_template,
      .working_gpus = campaign.gpus.working,
      .goodput_limits_ms = workload.goodput,
      .seed = campaign.seed,
      .steady_output_throughput = statistics.steady_output_throughput,
      .client_cpu_seconds = run.cpu_time,
      .client_mean_lag_seconds = run.mean_lag,
      .client_max_lag_seconds = run.max_lag};
  if (run.ending != Ending::finished) {
    verdict.reasons.emplace_back(name_of(run.ending));
    verdict.notes.push_back(run.problem);
  }
  append(verdict.notes, run.notes);
  judge_failures(campaign.benchmark.search && statistics.completed > 0, run, verdict);
  judge_prompts(run, verdict);
  judge_cache(campaign, run, verdict);
  judge_streaming(run, verdict);
  if (workload.request_rate > 0) judge_rate(workload.request_rate, run, statistics, verdict);
  if (workload.goodput)
    verdict.attainment = static_cast<double>(statistics.good) / static_cast<double>(run.replies.size());
  // Simulated servers share the client's cores, and their timings mean nothing anyway.
  if (!campaign.simulated) judge_lag(run, statistics, verdict);
  verdict.valid = verdict.reasons.empty();
  return verdict;
}

}  // namespace srtctl::bench
