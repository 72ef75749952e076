// Routers that are given their workers on the command line, and list them at `/workers`.

#include "srtctl/compile/dynamo.hpp"
#include "srtctl/compile/engines/vllm_layout.hpp"
#include "srtctl/compile/frontends/frontend.hpp"
#include "srtctl/compile/workers.hpp"
#include "srtctl/recipe/defaults.hpp"

namespace srtctl::compile {
namespace {

/// If `prefill_port` is not null, that port follows each prefill URL.
void flag_workers(const Job& job, Words& argv, std::string_view split_flag, int Process::* prefill_port) {
  argv.emplace_back(job.recipe.roles.disaggregated() ? split_flag : "--worker-urls");
  for (const recipe::Role* role : job.recipe.roles.active()) {
    for (const Process* process : serving_processes(job, role->name)) {
      if (role->name != "agg") argv.push_back("--" + role->name);
      argv.push_back((speaks_grpc(*role) ? "grpc://" : "http://") + job.endpoint(process->node, process->http));
      if (role->name == "prefill" && prefill_port) argv.push_back(std::to_string(process->*prefill_port));
    }
  }
}

/// The recipe may not set the flags in `managed`.
void add_router_args(Job& job, plan::Step& step, Literals managed = {}) {
  const yaml::Node& args = job.recipe.frontend.args;
  if (const yaml::Node* given = recipe::find_flag(args, managed); given && step.index == 0)
    job.diagnostics.error(given->place(), "conflicting-keys", "srtctl sets `{}` for {}", given->key, step.role);
  append_flags(step.argv, args, job.recipe.conventions.router_flags_as_written ? kFlagsAsWritten : kRouterFlags);
}

void flag_metrics_port(plan::Step& step) {
  append_flag(step.argv, "--prometheus-port", step.ports["metrics"] = kRouterMetricsPort);
}

void await_listed_workers(Job& job) {
  plan::Health& health = job.plan.health;
  plan::Probe& probe = health.probes.emplace_back(api_probe(job, "/workers"));
  if (health.prefill > 0) probe.counts.push_back({"prefill worker", health.prefill, {"stats.prefill_count"}});
  probe.counts.push_back({health.prefill > 0 ? "decode worker" : "agg worker",
                          health.decode,
                          {"stats.decode_count", "stats.regular_count"}});
}

/// With `dp-aware` the router lists each data-parallel rank of a worker, so one worker could pass for several.
void await_listed_ranks(Job& job) {
  if (recipe::flag_in(job.recipe.frontend.args, {"dp-aware"}).boolean() == true) {
    plan::Health& health = job.plan.health;
    health.prefill = health.decode = 0;
    for (const Worker& worker : job.layout.workers) {
      const int ranks = engine_of(job.recipe, *worker.role).ranks_listed_by_router(*worker.role);
      (worker.is("prefill") ? health.prefill : health.decode) += ranks;
    }
  }
  await_listed_workers(job);
}

constexpr std::string_view kStartupTimeoutArg = "worker-startup-timeout-secs";

/// A router gives up on a worker that loads for longer than its own limit, which can be as short as ten minutes.
void flag_startup_timeout(const Job& job, plan::Step& step) {
  if (mentions_flag(job.recipe.frontend.args, kStartupTimeoutArg)) return;
  append_flag(step.argv, fmt::format("--{}", kStartupTimeoutArg),
              fmt::format("{:.0f}", job.plan.health.timeout_s.count()));
}

/// The router refuses these requests only once the weights have loaded.
void lint_sglang_router(const Job& job, const recipe::Benchmark& given) {
  const recipe::Recipe& recipe = job.recipe;
  if (given.type != plan::kNativeType || job.settings.serve_only) return;
  if (given.prompt_mode == "ids") {
    job.lints
        .error(recipe.at(given.path("prompt_mode")), "sglang-router", "SGLang's router refuses token ids as a prompt")
        .help("remove `prompt_mode`, so that prompts are text");
  }
  for (const recipe::Role* role : recipe.roles.active()) {
    if (!speaks_grpc(*role)) continue;
    job.lints
        .error(role->find_arg({"grpc-mode", "grpc"})->place(), "sglang-router",
               "`sa-bench` calls /v1/completions, which SGLang's router does not serve for gRPC workers")
        .help("use HTTP workers, or `frontend.type: smg` with smg 1.4.0 or later");
    return;
  }
}

void launch_sglang_router(Job& job, plan::Step& step, int /*node*/) {
  for (const recipe::Benchmark& given : job.recipe.benchmarks) {
    if (step.index == 0) lint_sglang_router(job, given);
  }
  append(step.argv, {"python", "-m", "sglang_router.launch_router"});
  flag_workers(job, step.argv, "--pd-disaggregation", &Process::bootstrap);
  flag_address(step);
  if (job.recipe.conventions.router_has_metrics_port && !mentions_flag(job.recipe.frontend.args, "prometheus-port"))
    flag_metrics_port(step);
  if (job.recipe.conventions.router_gets_startup_budget) {
    flag_startup_timeout(job, step);
  } else if (!mentions_flag(job.recipe.frontend.args, kStartupTimeoutArg)) {
    step.after = await_workers(job);
  }
  add_router_args(job, step);
}

void launch_atomesh(Job& job, plan::Step& step, int /*node*/) {
  step.after = await_workers(job);
  append(step.argv, {"atomesh", "launch"});
  flag_workers(job, step.argv, "--pd-disaggregation", nullptr);
  flag_address(step);
  append_flag(step.argv, "--backend", "atom");
  add_router_args(job, step, {"backend"});
}

void launch_smg(Job& job, plan::Step& step, int /*node*/) {
  step.after = await_workers(job);
  add_setup_script(job, step);
  append(step.argv, {"smg", "launch"});
  const bool bootstraps = engine_of(job.recipe, job.recipe.roles.prefill).router_needs_bootstrap_port;
  flag_workers(job, step.argv, "--pd-disaggregation", bootstraps ? &Process::bootstrap : nullptr);
  flag_address(step);
  flag_metrics_port(step);
  add_router_args(job, step, {"prometheus-port"});
}

bool discovers_workers(const Job& job) {
  return connector_of(job.recipe, *job.layout.workers.front().role) == "moriio";
}

/// The number of data-parallel ranks behind each URL. Returns nothing if that number differs between the roles.
std::optional<int> ranks_per_url(const Job& job) {
  std::vector<int> ranks;
  for (const Worker& worker : job.layout.workers) {
    const VllmShape shape = vllm_shape(job.recipe, worker);
    if (worker.spans_nodes() && shape.layout == DataParallel::node_local) return 1;
    ranks.push_back(shape.local_replicas);
  }
  return std::ranges::min(ranks) == std::ranges::max(ranks) ? std::optional(ranks.front()) : std::nullopt;
}

void launch_vllm_router(Job& job, plan::Step& step, int /*node*/) {
  const yaml::Node& args = job.recipe.frontend.args;
  add_setup_script(job, step);
  step.argv.emplace_back("vllm-router");
  if (discovers_workers(job)) {
    step.ports["discovery"] = kMoriioDiscoveryPort;
    append(step.argv, {"--vllm-pd-disaggregation", "--kv-connector", "moriio", "--vllm-discovery-address",
                       fmt::format("0.0.0.0:{}", kMoriioDiscoveryPort)});
  } else {
    flag_workers(job, step.argv, "--vllm-pd-disaggregation", &Process::nixl);
  }
  flag_address(step);
  const auto ranks = ranks_per_url(job);
  if (!ranks && step.index == 0) {
    job.error("frontend.type", "data-parallel-layout",
              "`vllm-router` needs the same number of replicas on a node in every role");
  }
  if (ranks > 1 && !mentions_flag(args, "intra-node-data-parallel-size"))
    append_flag(step.argv, "--intra-node-data-parallel-size", *ranks);
  flag_startup_timeout(job, step);
  add_router_args(job, step);
}

void await_vllm_router(Job& job) {
  plan::Health& health = job.plan.health;
  if (discovers_workers(job)) {
    health.probes.push_back(api_probe(job, "/health"));
  } else {
    const auto entries = [&](std::string_view role) {
      return static_cast<int>(serving_processes(job, role).size()) * ranks_per_url(job).value_or(1);
    };
    health.prefill = entries("prefill");
    health.decode = entries("decode") + entries("agg");
    await_listed_workers(job);
  }
  await_each_worker(job);
}

}  // namespace

constexpr Frontend kSglangRouter{"sglang-router", "router", launch_sglang_router, await_listed_ranks};
constexpr Frontend kAtomesh{"atomesh", "router", launch_atomesh, await_listed_workers};
constexpr Frontend kSmg{"smg", "smg", launch_smg, await_listed_ranks};
constexpr Frontend kVllmRouter{"vllm-router", "router", launch_vllm_router, await_vllm_router};

}  // namespace srtctl::compile
