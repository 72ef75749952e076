#include "srtctl/bench/settings.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::bench {
namespace {

constexpr std::int64_t kMostRequests = 10'000'000;
constexpr int kMostTokens = 10'000'000;

Result<> check_range(std::string_view what, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value >= least && value <= most) return {};
  return fail("{} must be from {} to {}, not {}", what, least, most, value);
}

Result<> check_drawn_prompts(const Settings& settings) {
  TRY(check_range("the input length", settings.isl, 1, kMostTokens));
  TRY(check_range("the output length", settings.osl, 1, kMostTokens));
  if (!(settings.random_range_ratio >= 0 && settings.random_range_ratio <= 1)) {
    return fail("the range ratio must be from 0 to 1, not {}", settings.random_range_ratio);
  }
  if (settings.prompt_mode == PromptMode::ids)
    TRY(check_range("the vocabulary size", settings.vocab_size, 1, kMostTokens));
  return {};
}

}  // namespace

Result<Settings> settings_from_params(const Json& params) {
  auto settings = record_from_json<Settings>(params);
  if (!settings) return fail("the benchmark's parameters: {}", settings.error().message);
  return settings;
}

const plan::Step* native_step(const plan::Plan& plan) {
  const auto step = std::ranges::find_if(plan.steps, [](const plan::Step& candidate) {
    return candidate.kind == plan::StepKind::benchmark && candidate.role == kNativeType;
  });
  return step == plan.steps.end() ? nullptr : &*step;
}

Result<> check_settings(const Settings& settings) {
  if (settings.concurrencies.empty()) return fail("no concurrency is given");
  for (const std::int64_t concurrency : settings.concurrencies) {
    TRY(check_range("a concurrency", concurrency, 1, kMostRequests));
    TRY(check_range("the number of measured requests", concurrency * settings.num_prompts_mult, 1, kMostRequests));
    TRY(check_range("the number of warm-up requests", concurrency * settings.num_warmup_mult, 0, kMostRequests));
  }
  if (!(settings.request_rate() >= 0)) return fail("the request rate must not be negative");
  if (!(settings.stall_timeout_seconds > Seconds(0))) return fail("the stall timeout must be above 0");
  return settings.dataset_file.empty() ? check_drawn_prompts(settings) : Result<>();
}

Path result_path(const Settings& settings, int concurrency) {
  const Path folder = settings.dataset_name == "custom"
                          ? fmt::format("sa-bench_custom_{}", settings.dataset_path.stem())
                          : fmt::format("sa-bench_isl_{}_osl_{}", settings.isl, settings.osl);
  const std::string roles =
      settings.disaggregated ? fmt::format("_ctx_{}_gen_{}", settings.prefill_gpus, settings.decode_gpus) : "";
  return folder / fmt::format("results_concurrency_{}_gpus_{}{}.json", concurrency, settings.total_gpus, roles);
}

}  // namespace srtctl::bench
