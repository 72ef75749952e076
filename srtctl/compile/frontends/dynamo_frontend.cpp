#include "srtctl/compile/dynamo.hpp"
#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/frontends/frontend.hpp"

namespace srtctl::compile {
namespace {

void add_router_policy(Job& job, plan::Step& step) {
  const recipe::Frontend& given = job.recipe.frontend;
  if (given.worker_selection.is_null()) return;
  if (step.index == 0 &&
      (mentions_flag(given.args, "router-policy-config") || step.env.contains("DYN_ROUTER_POLICY_CONFIG"))) {
    job.diagnostics.error(given.worker_selection.place(), "conflicting-keys",
                          "the router's policy is also given as `router-policy-config` or `DYN_ROUTER_POLICY_CONFIG`");
  }
  append_flag(
      step.argv, "--router-policy-config",
      job.add_file("router_policy_config.yaml", yaml::make_map({{"worker_selection", given.worker_selection}})));
}

void launch_dynamo_frontend(Job& job, plan::Step& step, int /*node*/) {
  step.mpi = "pmix";
  step.after = job.prerequisites;
  for (const auto& [name, value] : dynamo_environment(job, "frontend")) step.env.set_default(name, value);
  add_setup_script(job, step);
  add_dynamo_install(job, step);
  append(step.argv, {"python3", "-m", "dynamo.frontend", fmt::format("--http-port={}", step.ports["http"])});
  add_router_policy(job, step);
  if (step.index == 0) lint_event_plane(job);
  append_flags(step.argv, job.recipe.frontend.args, kFlagsAsWritten);
}

void await_dynamo_instances(Job& job) {
  plan::Health& health = job.plan.health;
  health.prefill = health.decode = 0;
  for (const Worker& worker : job.layout.workers) {
    (worker.is("prefill") ? health.prefill : health.decode) +=
        engine_of(job.recipe, *worker.role).dynamo_instances(job.recipe, worker);
  }
  plan::Probe& probe = health.probes.emplace_back(api_probe(job, "/health"));
  const auto count = [&](std::string label, int at_least, const Words& components) {
    if (at_least == 0) return;
    probe.counts.push_back(
        {std::move(label), at_least, {"instances"}, {{"endpoint", {"generate"}}, {"component", components}}});
  };
  count("prefill worker", health.prefill, {"prefill"});
  count(job.recipe.roles.disaggregated() ? "decode worker" : "agg worker", health.decode,
        {"decode", "tensorrt_llm", "backend"});
}

}  // namespace

constexpr Frontend kDynamoFrontend{"dynamo", "frontend", launch_dynamo_frontend, await_dynamo_instances};

}  // namespace srtctl::compile
