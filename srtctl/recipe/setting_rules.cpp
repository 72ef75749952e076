#include "srtctl/base/regex.hpp"
#include "srtctl/recipe/rules.hpp"

namespace srtctl::recipe {
namespace {

void check_dynamo_source(const Recipe& recipe, Diagnostics& diagnostics) {
  const DynamoSource& source = recipe.dynamo.source;
  Words given;
  if (!source.rev.empty()) given.emplace_back("dynamo.source.rev");
  if (!source.wheel.empty()) given.emplace_back("dynamo.source.wheel");
  if (!source.pypi.empty()) given.emplace_back("dynamo.source.pypi");
  if (recipe.dynamo.top_of_tree) given.emplace_back("dynamo.top_of_tree");
  if (given.size() > 1) {
    diagnostics.error(recipe.at(given[1]), "conflicting-keys", "Dynamo can come from only one source")
        .also(recipe.at(given[0]), "this is another");
  }
  if (contains(source.wheel, "/") || source.wheel.ends_with(".whl")) {
    diagnostics.error(recipe.at("dynamo.source.wheel"), "bad-value", "`wheel` takes a version, not a file");
  }
  if (recipe.conventions.refuses_moving_revision && is_one_of(source.rev, {"main", "master", "HEAD"})) {
    diagnostics
        .error(recipe.at("dynamo.source.rev"), "bad-value",
               "`{}` can point to another commit at any time, so two runs could differ", source.rev)
        .help("name a commit or a tag, or set `top_of_tree: true`");
  }
  if (source.rev.empty() && !source.patches.empty()) {
    diagnostics.error(recipe.at("dynamo.source.patches"), "conflicting-keys", "patches need a commit to build");
  }
}

void check_profiling(const Recipe& recipe, Diagnostics& diagnostics) {
  const Profiling& profiling = recipe.profiling;
  const auto refuse = [&](std::string_view path, const std::string& message) {
    diagnostics.error(recipe.at(path), "bad-profiling", "`{}` {}", profiling.type, message);
  };
  if (profiling.type == "nsys-time" && !(profiling.delay_secs && profiling.duration_secs)) {
    refuse("profiling.type", "needs `delay_secs` and `duration_secs`");
  }
  if (profiling.type != "torch" && profiling.type != "nsys") return;
  for (const Role* role : recipe.roles.all()) {
    const std::string phase = role->name == "agg" ? "aggregated" : role->name;
    if (profiling.phase(role->name).has_value() != (role->workers > 0)) {
      refuse("profiling." + phase, role->workers > 0 ? fmt::format("needs the steps of `{}`", phase)
                                                     : fmt::format("has no {} worker to profile", role->name));
    }
  }
}

void check_host_setup(const Recipe& recipe, Diagnostics& diagnostics) {
  for (const std::string_view key : {"commands", "teardown"}) {
    for (const yaml::Node& command : recipe.tree["host_setup"][key].children) {
      if (trim(command.text).empty()) diagnostics.error(command.span, "bad-value", "a host command is blank");
    }
  }
}

/// Warns about keys that do nothing unless another key is set.
void warn_of_dependent_keys(const Recipe& recipe, Diagnostics& diagnostics) {
  const auto unless = [&](bool needed, std::string_view block, Literals keys, std::string_view reason) {
    if (!needed) warn_if_written(recipe, block, keys, reason, diagnostics);
  };
  const Observability& observability = recipe.observability;
  const std::string& profile = recipe.profiling.type;
  unless(recipe.uses_dynamo() && recipe.dynamo.install, "dynamo", {"source", "top_of_tree"}, "Dynamo is not installed");
  unless(!recipe.dynamo.source.rev.empty(), "dynamo.source", {"sha"}, "there is no `rev`");
  unless(!recipe.dynamo.source.rev.empty() || recipe.dynamo.top_of_tree, "dynamo.source", {"git"}, "nothing is built");
  unless(recipe.uses_sidecar(), "dynamo",
         {"sidecar_port", "sidecar_binary", "sidecar_startup_timeout", "sidecar_context_length", "sidecar_args"},
         "there is no sidecar");
  if (recipe.uses_sidecar()) {
    const bool loads_model = recipe.main_engine().kind().sidecar == Sidecar::loads_model;
    unless(loads_model, "dynamo", {"sidecar_context_length"}, "this engine's sidecar does not take it");
    unless(!loads_model, "engine", {"served_model_name"}, "this engine's sidecar serves the model under its path");
  }
  unless(!recipe.model.path.starts_with("hf:"), "model", {"stage_dir"}, "only a local model is copied");
  unless(recipe.frontend.enable_multiple_frontends, "frontend", {"nginx_session_affinity", "nginx_keepalive_timeout"},
         "there is no nginx");
  unless(!observability.otel_endpoint.empty(), "observability", {"enable_otel"}, "there is no `otel_endpoint`");
  unless(observability.enable_otel, "observability", {"otel_endpoint"}, "`enable_otel` is off");
  unless(profile == "nsys-time", "profiling", {"delay_secs", "duration_secs", "benchmark_duration_secs"},
         "it is for `nsys-time`");
  unless(profile.starts_with("nsys"), "profiling", {"extra_nsys_args", "nsys_trace", "capture_range_end"},
         "nsys does not run");
  if (observability.enabled && observability.nsys.enabled && !recipe.tree["observability"]["nsys"].find("enabled")) {
    diagnostics
        .warning(recipe.at("observability.enabled"), "unused-key", "`observability` does not start nsys by itself")
        .help("use `profiling`, or set `observability.nsys.enabled: false`");
  }
}

void warn_of_unread_keys(const Recipe& recipe, Diagnostics& diagnostics) {
  const auto only_for = [&](std::string_view type, Literals keys) {
    if (recipe.frontend.type != type)
      warn_if_written(recipe, "frontend", keys, "another frontend reads it", diagnostics);
  };
  only_for("trtllm_serve", {"ctx_router", "gen_router", "server_config_extra"});
  only_for("dynamo", {"worker_selection"});
  only_for("llm-d", {"epp_config"});
  if (recipe.damaged.empty()) warn_of_dependent_keys(recipe, diagnostics);
  for (const Role* role : recipe.roles.all()) {
    const std::string block = "roles." + role->name;
    const EngineKind& kind = recipe.engine_of(*role).kind();
    if (role->workers == 0) warn_if_written(recipe, block, {"args", "env"}, "the role has no workers", diagnostics);
    if (!kind.reads_kv_events && !role->kv_events.is_null())
      warn_if_written(recipe, block, {"kv_events"}, "it is for " + engines_where(&EngineKind::reads_kv_events),
                      diagnostics);
    if (!kind.reads_extra_args || recipe.uses_dynamo())
      warn_if_written(recipe, block, {"extra_args"}, "it is for `trtllm-serve`", diagnostics);
  }
}

}  // namespace

void warn_if_written(const Recipe& recipe, std::string_view block, Literals keys, std::string_view reason,
                     Diagnostics& diagnostics) {
  const yaml::Node& written = recipe.tree.at(block);
  for (const std::string_view key : keys) {
    const yaml::Node* value = &written[key];
    // upgrade() made this block, so look at the key in it that the user wrote.
    if (!value->key_span && !value->children.empty()) value = &value->children.front();
    const bool says_something = value->is_scalar() ? value->boolean() != false : !value->children.empty();
    if (says_something && value->place()) yaml::warn_unused(diagnostics, *value, reason);
  }
}

void check_pattern(const std::string& pattern, Span place, Diagnostics& diagnostics) {
  if (const auto regex = Regex::compile(pattern); !regex)
    diagnostics.error(place, "bad-value", "{}", regex.error().message);
}

void check_settings(const Recipe& recipe, Diagnostics& diagnostics) {
  if (recipe.is_intact({"resources"}) && recipe.uses_gpus() && recipe.resources.gpu_type.empty()) {
    diagnostics.error(recipe.at("resources"), "missing-field", "`resources` needs `gpu_type`");
  }
  if (recipe.is_intact({"dynamo"})) check_dynamo_source(recipe, diagnostics);
  if (recipe.has_intact_benchmarks()) check_benchmarks(recipe, diagnostics);
  if (recipe.is_intact({"host_setup"})) check_host_setup(recipe, diagnostics);
  for (const std::string& pattern : recipe.health_check->extra_fatal_log_patterns) {
    check_pattern(pattern, recipe.at("health_check.extra_fatal_log_patterns"), diagnostics);
  }
  if (!recipe.is_intact({"resources", "roles", "engine", "frontend"})) return;
  if (recipe.is_intact({"profiling"})) check_profiling(recipe, diagnostics);
  warn_of_unread_keys(recipe, diagnostics);
  for (const Role* role : recipe.roles.active()) {
    if (const auto check = recipe.engine_of(*role).kind().check) check(recipe, *role, diagnostics);
  }
}

}  // namespace srtctl::recipe
