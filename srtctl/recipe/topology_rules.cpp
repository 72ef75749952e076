#include "srtctl/recipe/defaults.hpp"
#include "srtctl/recipe/rules.hpp"

namespace srtctl::recipe {
namespace {

/// Whether the frontend cannot stand behind nginx.
bool is_single_frontend(std::string_view type) {
  return is_one_of(type, {"sglang", "vllm", "trtllm_serve", "tilert-router"});
}

/// The frontends that can spread requests over several workers of an engine.
Words routers_for(const EngineKind& kind) {
  const auto types = split(kind.frontends, ' ');
  return filtered(Words(types.begin(), types.end()),
                  [](const auto& type) { return type != "direct" && !is_single_frontend(type); });
}

class TopologyRules {
 public:
  TopologyRules(const Recipe& recipe, Diagnostics& diagnostics)
      : recipe_(recipe), roles_(recipe.roles), frontend_(recipe.frontend), diagnostics_(diagnostics) {}

  void check() {
    check_roles();
    check_role_engines();
    check_frontend();
    check_tilert();
    check_moriio();
    check_sidecar();
    check_heterogeneous();
    check_without_gpus();
  }

 private:
  Diagnostic& conflict(std::string_view path, const std::string& message) {
    return diagnostics_.add(Severity::error, recipe_.at(path), "conflicting-keys", message);
  }

  Span engine_place(const Role& role) const { return recipe_.at(role.engine_path("type")); }

  bool has_role_engines() const {
    return std::ranges::any_of(roles_.all(), [](const Role* role) { return role->engine.has_value(); });
  }

  void check_roles() {
    if (roles_.active().empty() && frontend_.type != "none") {
      diagnostics_.error(recipe_.at("roles"), "no-workers", "the recipe starts no worker")
          .help(std::string(recipe_.conventions.no_workers_help));
    }
    if (roles_.disaggregated() && roles_.agg.workers > 0) {
      conflict("roles.agg.workers", "a job has prefill and decode workers, or agg workers")
          .also(recipe_.at(roles_.prefill.workers > 0 ? "roles.prefill.workers" : "roles.decode.workers"),
                "it has these");
    }
    for (const Role* role : roles_.all()) {
      if (role->is_colocated() && role != &roles_.decode) conflict(role->path("nodes"), "only decode can `colocate`");
      if (role->restart.max_backoff_seconds < role->restart.backoff_seconds) {
        conflict(role->path("restart.max_backoff_seconds"), "`max_backoff_seconds` is below `backoff_seconds`");
      }
    }
    if (!recipe_.conventions.colocation_states_gpus || !roles_.decode.is_colocated()) return;
    if (roles_.prefill.workers == 0 || !roles_.prefill.nodes) {
      conflict("roles.decode.nodes", "`colocate` needs a prefill node and worker to share with");
    } else if (recipe_.uses_gpus() && (!roles_.prefill.gpus || !roles_.decode.gpus)) {
      conflict("roles.decode.nodes", "with `colocate`, both roles must state their `gpus`");
    }
  }

  void check_role_engines() {
    if (!has_role_engines()) return;
    if (recipe_.tree.find("engine")) conflict("engine", "give `engine` at the top or on every role, not both");
    for (const Role* role : roles_.active()) {
      if (!role->engine)
        conflict(role->path("engine"), fmt::format("`{}` needs an `engine`, because other roles have one", role->name));
    }
    if (recipe_.uses_dynamo()) conflict("frontend.type", "the Dynamo frontend needs one engine for all roles");
    if (recipe_.profiling.enabled()) conflict("profiling.type", "profiling needs one engine for all roles");
  }

  void check_frontend() {
    const auto is_served = [&](const EngineKind& kind) { return has_word(kind.frontends, frontend_.type); };
    for (const Role* role : roles_.active()) {
      const Engine& engine = recipe_.engine_of(*role);
      if (is_served(engine.kind())) continue;
      const std::string served = engines_where(is_served);
      conflict("frontend.type", fmt::format("the frontend `{}` cannot serve {} workers", frontend_.type, engine.type))
          .also(engine_place(*role), "the engine is set here")
          .help(served.empty() ? "remove `roles`" : "it serves " + served);
      return;
    }
    if (is_single_frontend(frontend_.type) && frontend_.enable_multiple_frontends) {
      conflict("frontend.enable_multiple_frontends", fmt::format("there can be only one `{}` frontend", frontend_.type))
          .help("set `enable_multiple_frontends: false`");
    }
    const bool one_worker = frontend_.is_always_the_worker();
    if ((one_worker && roles_.disaggregated()) || (recipe_.worker_is_the_frontend() && roles_.agg.workers > 1)) {
      conflict("frontend.type", fmt::format("`{}` has no router, so it needs exactly one agg worker", frontend_.type))
          .also(recipe_.at(roles_.active().front()->path("workers")), "the workers are set here")
          .help("for several, use one of " + join(routers_for(recipe_.main_engine().kind()), ", "));
    }
    if (!recipe_.uses_dynamo() && !one_worker && (roles_.prefill.workers > 0) != (roles_.decode.workers > 0)) {
      conflict("frontend.type", fmt::format("`{}` needs both prefill and decode workers, or neither", frontend_.type));
    }
    OrderedMap<Placement> placements{{"frontend", frontend_.placement}};
    for (const Benchmark& given : recipe_.benchmarks) placements.append(given.block, given.placement);
    for (const auto& [block, placement] : placements) {
      if (placement.node.ends_with("_decode") && roles_.decode.workers == 0) {
        conflict(fmt::format("{}.placement.node", block), fmt::format("`{}` needs a decode worker", placement.node));
      }
    }
  }

  void check_tilert() {
    if (frontend_.type != "tilert-router") return;
    if (recipe_.engine_of(roles_.prefill).type != "vllm" || roles_.prefill.workers != 1 ||
        recipe_.engine_of(roles_.decode).type != "tilert") {
      conflict("frontend.type", "`tilert-router` needs one vllm prefill worker, and tilert decode workers");
    }
  }

  void check_moriio() {
    const auto active = roles_.active();
    const auto count =
        std::ranges::count(active, "moriio", [&](const Role* role) { return connector_of(recipe_, *role); });
    if (count == 0) return;
    if (count != 2 || frontend_.type != "vllm-router" || frontend_.enable_multiple_frontends ||
        frontend_.placement.node != "head") {
      conflict("engine.connector", "`moriio` needs prefill and decode both on it, behind one `vllm-router` on `head`");
    }
  }

  void check_sidecar() {
    if (!recipe_.uses_sidecar()) return;
    for (const Role* role : roles_.active()) {
      if (role->sidecar == false) conflict(role->path("sidecar"), "either all roles have a sidecar, or none");
    }
    if (!recipe_.uses_dynamo() || recipe_.main_engine().kind().sidecar == Sidecar::none) {
      conflict("dynamo.sidecar", "a sidecar needs the Dynamo frontend, and an engine that has one")
          .help("these have one: " +
                engines_where([](const EngineKind& kind) { return kind.sidecar != Sidecar::none; }));
    }
  }

  void check_heterogeneous() {
    if (recipe_.resources.het_jobs != true) return;
    const auto needs = [&](std::string_view what, std::string_view path) {
      conflict("resources.het_jobs", fmt::format("a heterogeneous job needs {}", what))
          .also(recipe_.at(path), "see this");
    };
    if (!recipe_.engine.kind().runs_heterogeneous || has_role_engines())
      needs(engines_where(&EngineKind::runs_heterogeneous) + " for all roles", "engine");
    for (const Role* role : {&roles_.prefill, &roles_.decode}) {
      if (role->node_count() == 0) needs(fmt::format("a {} node", role->name), role->path("nodes"));
    }
    if (frontend_.placement.is_dedicated()) needs("its frontend on a worker node", "frontend.placement.node");
    if (const Benchmark* given = recipe_.dedicated_client())
      needs("its client on a worker node", given->path("placement.node"));
    for (const Service& service : recipe_.services) {
      if (service.enabled && service.nodes) needs("to do without pools", recipe_.path_of(service, "nodes"));
    }
  }

  void check_without_gpus() {
    if (recipe_.uses_gpus()) return;
    for (const Role* role : roles_.active()) {
      const Engine& engine = recipe_.engine_of(*role);
      if (!engine.kind().runs_without_gpus) {
        conflict("resources.gpus_per_node", fmt::format("{} cannot run without GPUs", engine.type))
            .also(engine_place(*role), "the engine is set here");
        return;
      }
      if (role->gpus) {
        conflict(role->path("gpus"), "a worker cannot have GPUs in a job that has none")
            .also(recipe_.at("resources.gpus_per_node"), "the nodes have no GPUs");
      }
      if (connector_of(recipe_, *role) == "moriio") conflict("engine.connector", "`moriio` needs GPUs");
    }
  }

  const Recipe& recipe_;
  const Roles& roles_;
  const Frontend& frontend_;
  Diagnostics& diagnostics_;
};

}  // namespace

bool check_topology(const Recipe& recipe, Diagnostics& diagnostics) {
  if (!recipe.is_intact({"schema", "resources", "engine", "roles", "frontend", "services"})) return false;
  Diagnostics found;
  TopologyRules(recipe, found).check();
  check_services(recipe, found);
  diagnostics.merge(found);
  return !found.has_errors();
}

}  // namespace srtctl::recipe
