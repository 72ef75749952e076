#include "srtctl/bench/standalone.hpp"

#include "srtctl/base/embedded.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/bench/prompts.hpp"
#include "srtctl/process/run.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::bench {
namespace {

Result<> prepare_texts(const Settings& settings) {
  const Path script = settings.prompt_folder / kPromptScript;
  TRY(write_file(script, embedded_file(fmt::format("launchers/container/{}", kPromptScript))));
  process::Command command{.argv = {"python3", script}};
  append(command.argv, prompt_script_arguments(settings, settings.prompt_folder));
  const process::Output output = TRY(process::run(command));
  if (output.exit.ok()) return {};
  const auto lines = split_lines(trim(output.err));
  return fail("cannot prepare the prompts: {}", lines.empty() ? output.exit.describe() : printable(lines.back()))
      .help("text prompts need `python3` with transformers; `--prompt-mode ids --vocab-size V` needs no tokenizer");
}

}  // namespace

Result<std::vector<record::Point>> run_standalone(Benchmark benchmark) {
  Settings& settings = benchmark.settings;
  TRY(check_settings(settings));
  TRY(check_connection_limits(std::ranges::max(settings.concurrencies)));
  for (const int concurrency : settings.concurrencies) {
    const Path result = benchmark.logs / result_path(settings, concurrency);
    if (path_exists(result)) return fail("{} exists", result).help("choose another folder with -o");
  }
  if (!settings.draws_text()) return run_benchmark(benchmark);
  const TemporaryFolder texts = TRY(TemporaryFolder::create());
  settings.prompt_folder = texts.path();
  print("preparing the prompts\n", benchmark.progress);
  TRY(prepare_texts(settings));
  return run_benchmark(benchmark);
}

Result<> join_surrounding_job(Benchmark& benchmark, const TextMap& environment) {
  benchmark.simulated = environment.contains("SRTCTL_SIMULATED");
  benchmark.windows = environment.get(record::kWindowFolderVariable);
  if (benchmark.windows.empty() || !environment.contains("SRT_LOG_DIR")) return {};
  const Path job_logs = absolute_path(environment.get("SRT_LOG_DIR"));
  benchmark.window_type = environment.get("SRT_BENCHMARK_TYPE", benchmark.window_type);
  benchmark.window_prefix = absolute_path(benchmark.logs).lexically_relative(job_logs);
  if (!benchmark.window_prefix.empty() && *benchmark.window_prefix.begin() != "..") return {};
  return fail("results in {} would get no power figures", benchmark.logs).help("give -o a folder below $SRT_LOG_DIR");
}

Result<std::vector<int>> parse_concurrencies(std::string_view text) {
  std::vector<int> concurrencies;
  const std::string list = replace_all(text, ",", "x");
  for (const std::string_view word : split(list, 'x')) {
    const auto value = parse_integer(trim(word));
    if (!value || *value < 1 || !std::in_range<int>(*value)) {
      return fail("`{}` is not a list of concurrencies, such as 4x8x16", printable(text)).as_usage();
    }
    if (has(concurrencies, *value)) return fail("the concurrency {} is given twice", *value).as_usage();
    concurrencies.push_back(static_cast<int>(*value));
  }
  return concurrencies;
}

}  // namespace srtctl::bench
