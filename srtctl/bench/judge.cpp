#include "srtctl/bench/judge.hpp"

#include "srtctl/base/version.hpp"

namespace srtctl::bench {
namespace {

constexpr double kToleratedFailures = 0.05;
constexpr double kToleratedLagShare = 0.05;  // Of the median TTFT.
constexpr double kNotableLag = 0.005;
constexpr double kSpoilingLag = 0.025;
constexpr double kNotableCacheShare = 0.05;

void judge_failures(const Run& run, results::Measurement& verdict) {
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
    verdict.reasons.emplace_back("failed_requests");
  }
  for (const auto& [cause, example] : examples) {
    verdict.notes.push_back(fmt::format("{} of {} requests failed ({}): {}", verdict.failures[cause],
                                        run.replies.size(), cause, printable(example)));
  }
}

void judge_prompts(const plan::Workload& workload, const Run& run, results::Measurement& verdict) {
  std::int64_t nominal = 0;
  std::int64_t prompts = 0;
  for (std::size_t i = 0; i < run.replies.size(); ++i) {
    const Reply& reply = run.replies[i];
    if (reply.fault || !reply.prompt_tokens) continue;
    ++prompts;
    nominal += run.requests[i].prompt_tokens;
    verdict.server_prompt_tokens += *reply.prompt_tokens;
    if (reply.cached_tokens)
      verdict.cached_prompt_tokens = verdict.cached_prompt_tokens.value_or(0) + *reply.cached_tokens;
  }
  if (is_length_off(verdict.server_prompt_tokens, nominal, prompts)) {
    // A data set's lengths are its author's figures, or estimates.
    if (workload.dataset_file.empty()) verdict.reasons.emplace_back("prompt_length");
    verdict.notes.push_back(fmt::format("the server counted {} prompt tokens where the result counts {}",
                                        verdict.server_prompt_tokens, nominal));
  }
  const double cached = static_cast<double>(verdict.cached_prompt_tokens.value_or(0)) /
                        static_cast<double>(std::max<std::int64_t>(verdict.server_prompt_tokens, 1));
  if (cached > kNotableCacheShare) {
    verdict.notes.push_back(fmt::format("{:.0f}% of the prompt tokens came from the prefix cache", 100 * cached));
  }
}

void judge_lag(const Run& run, const Statistics& statistics, results::Measurement& verdict) {
  if (run.mean_lag < std::max(kNotableLag, kToleratedLagShare * statistics.ttft.median)) return;
  if (run.mean_lag >= kSpoilingLag) verdict.reasons.emplace_back("client_lag");
  verdict.notes.push_back(fmt::format("chunks waited {:.0f} ms on average for the client, which used {:.0f}% of a core",
                                      1000 * run.mean_lag, 100 * run.cpu_time / run.duration));
}

}  // namespace

results::Measurement judge_run(const Campaign& campaign, bool simulated, int concurrency, const Run& run,
                               const Statistics& statistics) {
  const plan::Workload& workload = campaign.benchmark.load;
  results::Measurement verdict{
      .client = fmt::format("srtctl {}", version()),
      .simulated = simulated,
      .prompt_mode = std::string(workload.dataset_file.empty() ? name_of(workload.prompt_mode) : "dataset"),
      .chat_template = workload.draws_text() && workload.use_chat_template,
      .working_gpus = campaign.gpus.working,
      .steady_output_throughput = statistics.steady_output_throughput,
      .client_cpu_seconds = run.cpu_time,
      .client_mean_lag_seconds = run.mean_lag,
      .client_max_lag_seconds = run.max_lag};
  if (run.ending != Ending::finished) {
    verdict.reasons.emplace_back(name_of(run.ending));
    verdict.notes.push_back(run.problem);
  }
  if (const std::size_t wanted = measured_requests(workload, concurrency).count; run.requests.size() < wanted) {
    verdict.notes.push_back(fmt::format("the data set has only {} of {} requests", run.requests.size(), wanted));
  }
  judge_failures(run, verdict);
  judge_prompts(workload, run, verdict);
  // Simulated servers share the client's cores, and their timings mean nothing anyway.
  if (!simulated) judge_lag(run, statistics, verdict);
  verdict.valid = verdict.reasons.empty();
  return verdict;
}

}  // namespace srtctl::bench
