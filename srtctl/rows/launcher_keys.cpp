#include "srtctl/rows/launcher_keys.hpp"

#include "srtctl/inferencex/acceptance.hpp"
#include "srtctl/matrix/cluster_record.hpp"
#include "srtctl/yaml/editing.hpp"

namespace srtctl::rows {
namespace {

bool measures_power(const yaml::Node& recipe) { return recipe["telemetry"]["enabled"].boolean() == true; }

void set_step_options(yaml::Node& recipe, const Setting& setting) {
  set_key(recipe, "srun_options.gpus-per-node", std::to_string(setting.row.gpus()));
  for (const std::string& argument : texts_of(setting.record["slurm"]["srun-args"])) {
    const std::string_view option =
        std::string_view(argument).substr(std::min(argument.find_first_not_of('-'), argument.size()));
    const std::size_t equals = std::min(option.find('='), option.size());
    set_key(recipe, fmt::format("srun_options.{}", option.substr(0, equals)),
            option.substr(std::min(equals + 1, option.size())));
  }
}

/// On a shared node, the job and its steps get their GPUs' share of the memory. Slurm refuses a step that asks for more
/// than its job has, so a recipe's own `mem` for the job holds for the steps too.
void claim_share_of_memory(yaml::Node& recipe, const Setting& setting) {
  const auto node_mib = setting.record["available-cpu-dram-mib"].integer();
  if (!node_mib || !matrix::shares_single_nodes(setting.record)) return;
  const std::int64_t node_gpus = *setting.record["gpus-per-node"].integer();
  const std::int64_t share_mib = *node_mib * std::min(setting.row.gpus(), node_gpus) / node_gpus;
  set_default_key(recipe, "sbatch_directives.mem", fmt::format("{}M", share_mib));
  set_key(recipe, "srun_options.mem", recipe["sbatch_directives"]["mem"].text);
}

void set_client_variables(yaml::Node& recipe, const matrix::Row& row) {
  if (recipe["benchmark"]["type"].text != "custom") return;
  if (row.is_agentic()) {
    set_default_key(recipe, "benchmark.env.RESULT_DIR", "/logs/agentic");
    set_key(recipe, "benchmark.env.ENABLE_AGENTX_POWER", measures_power(recipe) ? "1" : "0");
  }
  if (row.is_multinode()) return;
  set_key(recipe, "benchmark.env.RESULT_DIR", row.is_agentic() ? "/logs/agentic" : "/logs");
  if (row.is_agentic()) set_key(recipe, "benchmark.env.AGENTIC_OUTPUT_DIR", "/logs");
}

/// On some clusters, SGLang's ranks need longer to find each other. Only SGLang has `watchdog-timeout`.
void set_dist_timeout(yaml::Node& recipe, const yaml::Node& seconds) {
  if (seconds.is_null()) return;
  for (const std::string role : {"prefill", "decode", "agg"}) {
    if (!recipe["roles"][role]["args"].find("watchdog-timeout")) continue;
    inferencex::set_argument(inferencex::arguments_in(recipe, "sglang", role), "dist-timeout", seconds);
  }
}

void lengthen_start_up(yaml::Node& recipe) {
  if (!recipe["health_check"].is_map()) return;
  if (parse_integer(recipe["health_check"]["max_attempts"].text).value_or(0) < kLaunchersHealthAttempts)
    set_key(recipe, "health_check.max_attempts", kLaunchersHealthAttempts);
}

/// The eval is given the row's context length, so the engine must have exactly that.
void fit_context_to_eval(yaml::Node& recipe, const matrix::Row& row) {
  const recipe::EngineKind* engine = recipe::find_engine_kind(recipe::engine_named_in(recipe));
  if (!engine || !row.fields.contains("max-model-len")) return;
  for (const std::string_view flag : split_blanks(engine->context_args)) {
    inferencex::set_argument(inferencex::arguments_in(recipe, engine->type, "agg"), flag,
                             yaml::from_json(row.fields["max-model-len"]));
  }
}

TextMap mount_hub_cache(yaml::Node& recipe, const yaml::Node& record) {
  constexpr std::string_view kTarget = "/mnt/hf_hub_cache/";
  const yaml::Node& volume = record["slurm"]["volumes"]["hf-hub-cache"]["path"];
  if (!volume.is_text()) return {};
  if (recipe["extra_mount"].is_null()) recipe.set("extra_mount", yaml::make_list());
  if (yaml::Node* mounts = recipe.find("extra_mount"); mounts->is_list())
    mounts->children.push_back(yaml::make_text(fmt::format("{}:{}", volume.text, kTarget), volume.span));
  return {{"HF_HUB_CACHE", std::string(kTarget)}};
}

}  // namespace

TextMap set_launcher_keys(yaml::Node& recipe, const Setting& setting) {
  const matrix::Row& row = setting.row;
  const bool is_later = setting.matrix.is_later_format;
  // A custom client takes its concurrencies from the row's variables, and the power package must expect those.
  const bool follows_row = is_later || recipe["benchmark"]["type"].text == "custom";
  if (follows_row && measures_power(recipe) && recipe["benchmark"].is_map() && !recipe["benchmark"].find("search"))
    set_key(recipe, "benchmark.concurrencies", row.concurrencies());
  if (!is_later) return {};
  set_client_variables(recipe, row);
  if (row.is_multinode()) {
    lengthen_start_up(recipe);
    set_dist_timeout(recipe, setting.record["slurm"]["srt-slurm"]["dist-timeout-s"]);
    return {};
  }
  set_step_options(recipe, setting);
  claim_share_of_memory(recipe, setting);
  if (row.is_on("eval-only") && !row.is_agentic()) fit_context_to_eval(recipe, row);
  return mount_hub_cache(recipe, setting.record);
}

}  // namespace srtctl::rows
