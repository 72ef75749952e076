#include "srtctl/matrix/binding.hpp"

#include "srtctl/matrix/references.hpp"
#include "srtctl/recipe/benchmark.hpp"
#include "srtctl/recipe/role.hpp"
#include "srtctl/yaml/editing.hpp"

namespace srtctl::matrix {
namespace {

/// Returns the path, from the project's root, of the script `name` for a single-node or a multi-node row.
std::string lane_script(const Row& row, std::string_view name) {
  return fmt::format("benchmarks/{}_node/{}", row.is_multinode() ? "multi" : "single", name);
}

Json default_workload_block(const Row& row) {
  const std::string script = row.is_agentic() ? "benchmarks/srt_agentic.sh" : lane_script(row, "srt_fixed_sequence.sh");
  return Json::Object{{"benchmark", Json::Object{{"type", "custom"}, {"command", "bash /infmax-workspace/" + script}}}};
}

Json default_power_block() {
  return Json::Object{
      {"telemetry", Json::Object{{"enabled", true}, {"required", true}, {"startup_timeout_seconds", 120}}}};
}

/// Returns how many of the row's workers make one worker of the recipe. A row may count each data-parallel rank of a
/// server as a worker.
std::int64_t ranks_per_server(const yaml::Node& role, const Json& worker) {
  const std::int64_t ranks = recipe::flag_in(role["args"], {"data-parallel-size", "dp-size"}).integer().value_or(1);
  const bool counts_ranks =
      ranks > 1 && worker["num-worker"].integer().value_or(1) % ranks == 0 &&
      recipe::flag_in(role["args"], {"enable-dp-attention"}).boolean() != true &&
      recipe::flag_in(role["args"], {"tensor-parallel-size", "tp-size"}).integer() == worker["tp"].integer();
  return counts_ranks ? ranks : 1;
}

class FragmentBinding {
 public:
  FragmentBinding(const Project& project, const Row& row, const yaml::Node& record, Diagnostics& diagnostics)
      : project_(project), row_(row), profile_(record["slurm"]["srt-slurm"]), diagnostics_(diagnostics) {}

  yaml::Node bind(const yaml::Node& fragment) {
    const std::string kind = row_.is_agentic() ? "agentic" : "fixed-sequence";
    add_shared_block({kind + (row_.is_multinode() ? "-multi" : "-single"), kind}, default_workload_block(row_));
    lay_over_power(fragment);
    offer("schema", 2);
    offer("name", row_["exp-name"]);
    model();
    workload();
    workers();
    return std::move(tree_);
  }

  bool asks_for_power() const { return row_.is_on("power") || uses_native_power(); }

  /// A complete recipe takes only the row's telemetry from the shared blocks.
  yaml::Node with_power(const yaml::Node& recipe) {
    lay_over_power(recipe);
    return std::move(tree_);
  }

 private:
  void lay_over_power(const yaml::Node& recipe) {
    const bool has_native_power = uses_native_power();
    if (has_native_power) {
      add_shared_block({"telemetry-native"}, {});
    } else if (row_.is_on("power")) {
      add_shared_block({"telemetry-dcgm"}, default_power_block());
    }
    lay_over(tree_, recipe);
    if (has_native_power) set_key(tree_, "telemetry.required", row_.is_on("require-power") || row_.is_on("power"));
    tree_.span = recipe.span;
    if (row_.is_on("power")) power();
  }

  Path shared_block(const std::string& name) const {
    return project_.at(project_.layout.shared_blocks) / (name + ".yaml");
  }

  /// Native power comes from the cluster's own exporter. A cluster that gives DCGM no port may have no NVIDIA GPUs.
  bool uses_native_power() const {
    const bool is_due = !row_.is_multinode() || (row_.is_on("power") && !profile_.find("power-exporter-port"));
    return is_due && !row_.is_on("eval-only") && project_.files->has(shared_block("telemetry-native"));
  }

  void add_shared_block(const Words& names, const Json& fallback) {
    for (const std::string& name : names) {
      const Path file = shared_block(name);
      if (!project_.files->has(file)) continue;
      const yaml::Node* block = project_.files->tree(file, diagnostics_);
      if (block && block->is_map()) return lay_over(tree_, *block);
      if (block) diagnostics_.error(block->span, "wrong-type", "a shared block must be a mapping of recipe keys");
      return;
    }
    lay_over(tree_, yaml::from_json(fallback));
  }

  void model() {
    require("model.path", "hf:" + row_["model"].text());
    require("model.container", row_["image"]);
    require("model.precision", row_["precision"]);
    if (tree_["identity"]["model"].is_map()) require("identity.model.repo", row_["model"]);
    if (tree_["identity"]["container"].is_map()) require("identity.container.image", row_["image"]);
  }

  void workload() {
    const bool is_custom = tree_["benchmark"]["type"].text == "custom";
    if (!is_custom || tree_["telemetry"]["enabled"].boolean() == true)
      require("benchmark.concurrencies", row_.concurrencies());
    if (is_custom) return client_variables();
    if (row_.is_agentic()) return;
    require("benchmark.isl", row_["isl"]);
    require("benchmark.osl", row_["osl"]);
  }

  void client_variables() {
    if (row_.is_agentic()) {
      offer("benchmark.env.RESULT_DIR", "/logs/agentic");
      offer("benchmark.env.INFMAX_CONTAINER_WORKSPACE", "/infmax-workspace");
      if (row_.is_multinode()) cache_variables();
    } else {
      require("benchmark.env.ISL", plain_text(row_["isl"]));
      require("benchmark.env.OSL", plain_text(row_["osl"]));
    }
    if (row_.is_multinode()) return;
    require("benchmark.env.MODEL", row_["model"]);
    offer("benchmark.env.CONC", plain_text(row_["conc"]));  // A variant may state its own.
    if (row_.is_agentic()) return;
    require("benchmark.env.RANDOM_RANGE_RATIO", "0.8");
    require("benchmark.env.USE_CHAT_TEMPLATE", row_["spec-decoding"].text() == "none" ? "false" : "true");
  }

  void cache_variables() {
    const auto place_of = [&](Literals volumes, const std::string& usual) {
      for (const std::string_view volume : volumes) {
        for (const std::string_view mounts : {"agentic-volume-mounts", "volume-mounts"}) {
          if (profile_[mounts][volume].is_text()) return profile_[mounts][volume].text;
        }
      }
      return usual;
    };
    offer("benchmark.env.AIPERF_DATASET_MMAP_CACHE_DIR", place_of({"aiperf-cache"}, "/aiperf_mmap_cache"));
    if (!tree_["benchmark"]["env"].find("HF_HOME"))
      offer("benchmark.env.HF_HUB_CACHE", place_of({"hf-hub-cache", "shared-hf-hub-cache"}, "/hf_hub_cache"));
  }

  void workers() {
    for (const std::string role : {"prefill", "decode", "agg"}) {
      if (!tree_["roles"][role].is_map() || tree_["roles"][role].find("workers")) continue;
      const Json& worker = !row_.is_multinode() ? row_.fields : row_.fields[role == "agg" ? "prefill" : role];
      const std::int64_t ranks = ranks_per_server(tree_["roles"][role], worker);
      offer("roles." + role + ".workers", worker["num-worker"].integer().value_or(1) / ranks);
      offer("roles." + role + ".gpus", gpus_per_worker(worker) * ranks);
      if (!row_.is_multinode()) offer("roles." + role + ".nodes", 1);
    }
  }

  void power() {
    constexpr int kUsualPort = 9401;
    if (tree_["telemetry"]["dcgm_exporter"].is_map())
      offer("telemetry.dcgm_exporter.port", profile_["power-exporter-port"].integer().value_or(kUsualPort));
    if (const yaml::Node& cpu = profile_["cpu-power-exporter"]; cpu.is_map())
      offer("telemetry.cpu_power_exporter", to_json(cpu));
  }

  /// Sets a key if it is absent, and otherwise returns the present value. If a parent of the key is not a mapping,
  /// nothing is set, and the compiler reports that parent.
  const yaml::Node* offer(std::string_view dotted_path, const Json& value) {
    yaml::Node* key = key_at(tree_, dotted_path);
    if (!key || !key->is_null()) return key;
    key->assign(yaml::from_json(value));
    return nullptr;
  }

  void require(std::string_view dotted_path, const Json& value) {
    if (const yaml::Node* present = offer(dotted_path, value)) {
      diagnostics_.error(present->place(), "bound-key", "a fragment cannot set `{}`: the row does", dotted_path)
          .help("remove it, or make the recipe complete with `model.path`");
    }
  }

  const Project& project_;
  const Row& row_;
  const yaml::Node& profile_;
  Diagnostics& diagnostics_;
  yaml::Node tree_ = yaml::make_map();
};

/// Gives a row with an eval the command that runs the project's eval script.
void add_eval_command(yaml::Node& variant, const Project& project, const Row& row) {
  const std::string script = lane_script(row, "srt_eval.sh");
  if (!row.is_on("run-eval") || variant.find("post_eval") || !project.files->has(project.at(script))) return;
  // The single-node script leaves its results in the project's root, which all jobs share.
  const Words command =
      row.is_multinode()
          ? Words{"bash", "{infmax_workspace}/" + script, "{endpoint}", "{infmax_workspace}"}
          : Words{"bash",       "/srtctl/in-own-workspace.sh", "{infmax_workspace}", "/logs/eval_results", script,
                  "{endpoint}", "/logs/infx-eval-exit-code"};
  variant.set("post_eval", yaml::from_json(Json::Object{{"command", command}}));
}

}  // namespace

bool is_fragment(const yaml::Node& variant) { return variant.is_map() && !variant["model"].find("path"); }

bool is_image_alias(std::string_view container) {
  return !container.empty() && container.find_first_of("/:$") == std::string_view::npos;
}

void bind_recipe(yaml::Node& variant, const Project& project, const Row& row, const yaml::Node& record,
                 Diagnostics& diagnostics) {
  if (!variant.is_map()) return;
  FragmentBinding binding(project, row, record, diagnostics);
  if (is_fragment(variant)) {
    variant = binding.bind(variant);
  } else if (!variant.find("telemetry") && binding.asks_for_power()) {
    variant = binding.with_power(variant);
  }
  add_eval_command(variant, project, row);
  replace_references(variant, row, record, diagnostics);
}

void narrow_to_row(yaml::Node& variant, const Row& row) {
  const yaml::Node& given = variant["benchmark"]["concurrencies"];
  Diagnostics ignored;
  yaml::Reader reader(ignored, "");
  recipe::Concurrencies own;
  if (given.is_null() || !own.read(given, reader)) return;
  const Concurrencies wanted = row.concurrencies();
  if (std::ranges::all_of(wanted, [&](std::int64_t value) { return has(own.values, value); }))
    variant.find("benchmark")->set("concurrencies", yaml::from_json(wanted));
}

}  // namespace srtctl::matrix
