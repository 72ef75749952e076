#include "srtctl/bench/standalone.hpp"

#include "srtctl/base/embedded.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/bench/limits.hpp"
#include "srtctl/bench/prompts.hpp"
#include "srtctl/process/run.hpp"
#include "srtctl/record/window.hpp"
#include "srtctl/results/search.hpp"

namespace srtctl::bench {
namespace {

Result<> prepare_texts(const plan::Benchmark& benchmark) {
  const plan::Workload& workload = benchmark.load;
  const Path script = workload.prompt_folder / kPromptScript;
  TRY(write_file(script, embedded_file(fmt::format("launchers/container/{}", kPromptScript))));
  process::Command command{.argv = {"python3", script}};
  append(command.argv, prompt_script_arguments(benchmark, workload.prompt_folder));
  const process::Output output = TRY(process::run(command));
  if (output.exit.ok()) return {};
  const auto lines = split_lines(trim(output.err));
  return fail("cannot prepare the prompts: {}", lines.empty() ? output.exit.describe() : printable(lines.back()))
      .help("text prompts need `python3` with transformers; `--prompt-mode ids --vocab-size V` needs no tokenizer");
}

}  // namespace

Result<std::vector<record::Point>> run_standalone(Campaign campaign) {
  plan::Benchmark& benchmark = campaign.benchmark;
  TRY(check_runnable(benchmark));
  if (benchmark.search &&
      (!list_folder(campaign.result_folder()).empty() || path_exists(campaign.logs / results::kSearchFile)))
    return fail("{} holds results, which a search might replace", campaign.logs).help("choose another folder with -o");
  for (const record::PointId& point : benchmark.points()) {
    const Path result = campaign.logs / results::result_path(benchmark.load, campaign.gpus, point);
    if (path_exists(result)) return fail("{} exists", result).help("choose another folder with -o");
  }
  if (!benchmark.load.draws_text()) return run_campaign(campaign);
  const TemporaryFolder texts = TRY(TemporaryFolder::create());
  benchmark.load.prompt_folder = texts.path();
  print("preparing the prompts\n", campaign.progress);
  TRY(prepare_texts(benchmark));
  return run_campaign(campaign);
}

Result<> join_surrounding_job(Campaign& campaign, const TextMap& environment) {
  campaign.simulated = environment.contains("SRTCTL_SIMULATED");
  campaign.windows = environment.get(record::kWindowFolderVariable);
  if (campaign.windows.empty() || !environment.contains("SRT_LOG_DIR")) return {};
  const Path job_logs = absolute_path(environment.get("SRT_LOG_DIR"));
  campaign.benchmark.type = environment.get("SRT_BENCHMARK_TYPE", campaign.benchmark.type);
  campaign.window_prefix = absolute_path(campaign.logs).lexically_relative(job_logs);
  if (!campaign.window_prefix.empty() && *campaign.window_prefix.begin() != "..") return {};
  return fail("results in {} would get no power figures", campaign.logs).help("give -o a folder below $SRT_LOG_DIR");
}

Result<std::vector<int>> parse_concurrencies(std::string_view text) {
  std::vector<int> concurrencies;
  const std::string list = replace_all(text, ",", "x");
  for (const std::string_view word : split(list, 'x')) {
    const auto value = parse_integer(trim(word));
    if (!value || *value < 1 || !std::in_range<int>(*value)) {
      return fail("`{}` is not a list of concurrencies, such as 4x8x16", printable(text)).as_usage();
    }
    concurrencies.push_back(static_cast<int>(*value));
  }
  return concurrencies;
}

}  // namespace srtctl::bench
