#include "srtctl/base/json_record.hpp"
#include "srtctl/bench/prompts.hpp"
#include "srtctl/compile/benchmarks/benchmark.hpp"
#include "srtctl/compile/benchmarks/commands.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::compile {
namespace {

void check_id_prompts(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  if (!given.vocab_size) {
    job.diagnostics.error(job.recipe.at("benchmark.prompt_mode"), "missing-field",
                          "prompts of token ids need `vocab_size`");
  }
  const yaml::Node& benchmark = job.recipe.tree["benchmark"];
  const auto refuse = [&](std::string_view key, std::string_view what) {
    job.diagnostics.error(benchmark[key].place(), "conflicting-keys", "prompts of token ids cannot have {}", what)
        .also(job.recipe.at("benchmark.prompt_mode"), "ids are asked for here");
  };
  if (given.use_chat_template && !benchmark["use_chat_template"].is_null())
    refuse("use_chat_template", "a chat template");
  if (given.dataset_name == "custom") refuse("dataset_name", "a data set");
}

Words prompt_script_command(const recipe::Benchmark& given, bench::Settings settings) {
  if (settings.custom_tokenizer.empty() && given.tokenizer_mode == "deepseek_v4")
    settings.custom_tokenizer = given.tokenizer_mode;
  Words command = {"python3", runtime_file(bench::kPromptScript)};
  append(command, bench::prompt_script_arguments(settings, scratch_file("prompts")));
  return command;
}

}  // namespace

BenchmarkCommands native_commands(Job& job, Json& params) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  const Path scratch = record::JobDirectory{job.plan.job_directory}.scratch();
  BenchmarkCommands commands{.measure = {{std::string(plan::kProgramInContainer), "bench"}}};
  if (const auto profilers = profilers_of(job); !profilers.empty()) params.set("profilers", record_to_json(profilers));
  if (given.prompt_mode == "ids") {
    check_id_prompts(job);
  } else if (given.dataset_name == "custom") {
    // The client runs on the bare host, and the file may lie in the image.
    commands.setup = {{"install", "-D", "--mode=644", "--", given.dataset_path, scratch_file("dataset.jsonl")}};
    params.set("dataset_file", (scratch / "dataset.jsonl").native());
  } else {
    commands.setup = {prompt_script_command(given, bench::settings_from_params(params).value())};
    params.set("prompt_folder", (scratch / "prompts").native());
  }
  return commands;
}

}  // namespace srtctl::compile
