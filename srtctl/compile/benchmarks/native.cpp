#include "srtctl/bench/prompts.hpp"
#include "srtctl/compile/benchmarks/commands.hpp"
#include "srtctl/compile/workers.hpp"

namespace srtctl::compile {
namespace {

void check_id_prompts(Job& job, const recipe::Benchmark& given) {
  const Span mode = job.recipe.at(given.path("prompt_mode"));
  if (!given.vocab_size) job.diagnostics.error(mode, "missing-field", "prompts of token ids need `vocab_size`");
  const yaml::Node& block = job.recipe.node_of(given);
  const auto refuse = [&](std::string_view key, std::string_view what) {
    job.diagnostics.error(block[key].place(), "conflicting-keys", "prompts of token ids cannot have {}", what)
        .also(mode, "ids are asked for here");
  };
  if (given.use_chat_template && !block["use_chat_template"].is_null()) refuse("use_chat_template", "a chat template");
  if (given.dataset_name == "custom") refuse("dataset_name", "a data set");
}

void check_search(Job& job, const recipe::Benchmark& given) {
  const Span search = job.recipe.at(given.path("search"));
  if (!given.goodput) job.diagnostics.error(search, "missing-field", "`search` needs the limits of `goodput`");
  if (given.concurrencies.values.empty() && given.repeats == 1) return;
  job.diagnostics.error(search, "conflicting-keys",
                        "`search` chooses its own points, so it cannot have `concurrencies` or `repeats`");
}

void check_native_keys(Job& job, const recipe::Benchmark& given) {
  if (given.search) check_search(job, given);
  require_benchmark_key(job, given, given.search || !given.concurrencies.values.empty(), "concurrencies");
  if (given.dataset_name == "custom") {
    require_benchmark_key(job, given, !given.dataset_path.empty(), "dataset_path");
  } else {
    require_benchmark_key(job, given, given.isl > 0, "isl");
    require_benchmark_key(job, given, given.osl > 0, "osl");
  }
  if (given.prompt_mode == "ids") check_id_prompts(job, given);
}

Words slowed_workers(const Job& job, const recipe::Benchmark& given) {
  const bool is_asked = given.slow_down_sleep_time > 0 && given.slow_down_wait_time > 0;
  if (!is_asked || job.recipe.frontend.type != "sglang-router") return {};
  Words urls;
  for (const Worker& worker : job.layout.workers) {
    if (worker.is("decode")) urls.push_back("http://" + worker_endpoint(job, worker.leader()));
  }
  return urls;
}

void describe_load(const Job& job, const recipe::Benchmark& given, plan::Workload& load) {
  load.random_range_ratio = given.random_range_ratio.value_or(load.random_range_ratio);
  load.num_prompts_mult = given.num_prompts_mult.value_or(load.num_prompts_mult);
  load.num_warmup_mult = given.num_warmup_mult.value_or(load.num_warmup_mult);
  load.request_rate = given.req_rate.value.number().value_or(0);
  load.reuse_http_connections = given.reuse_http_connections;
  if (given.goodput) load.goodput = given.goodput->limits;
  load.seed = given.seed;
  load.prompt_mode = enum_named<plan::PromptMode>(given.prompt_mode).value_or(load.prompt_mode);
  load.vocab_size = given.vocab_size.value_or(0);
  load.tokenizer = job.model.path;
  load.custom_tokenizer = given.custom_tokenizer;
  load.use_chat_template = given.use_chat_template;
  load.profilers = profilers_of(job);
  load.slow_down_urls = slowed_workers(job, given);
  load.slow_down_sleep_time = given.slow_down_sleep_time.value_or(0);
  load.slow_down_wait_time = Seconds(given.slow_down_wait_time.value_or(0));
  load.stall_timeout_seconds = Seconds(given.stall_timeout_seconds);
}

Words prompt_script_command(const Job& job, const recipe::Benchmark& given, plan::Benchmark benchmark) {
  std::string& tokenizer_class = benchmark.load.custom_tokenizer;
  if (tokenizer_class.empty() && given.tokenizer_mode == "deepseek_v4") tokenizer_class = given.tokenizer_mode;
  Words command = {"python3", job.script(bench::kPromptScript)};
  append(command, bench::prompt_script_arguments(benchmark, scratch_file(job, "prompts")));
  return command;
}

}  // namespace

BenchmarkCommands native_commands(Job& job, const recipe::Benchmark& given, plan::Benchmark& benchmark) {
  check_native_keys(job, given);
  plan::Workload& load = benchmark.load;
  describe_load(job, given, load);
  benchmark.concurrencies = plan::repeated(benchmark.concurrencies, given.repeats);
  if (given.search) {
    benchmark.search = given.search->search;
    benchmark.search->target = given.attainment_percent / 100;
  }
  const Path scratch = record::JobDirectory{job.plan.job_directory}.scratch();
  BenchmarkCommands commands{.measure = {{job.path(std::string(plan::kProgramInContainer)), "bench"}}};
  if (given.dataset_name == "custom") {
    // Copy the data set out of the container, because the client runs on the bare host and the file may be inside the
    // image.
    commands.setup = {{"install", "-D", "--mode=644", "--", given.dataset_path, scratch_file(job, "dataset.jsonl")}};
    load.dataset_path = given.dataset_path;
    load.dataset_file = scratch / "dataset.jsonl";
  } else if (load.draws_text()) {
    commands.setup = {prompt_script_command(job, given, benchmark)};
    load.prompt_folder = scratch / "prompts";
  }
  return commands;
}

}  // namespace srtctl::compile
