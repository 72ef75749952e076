#include "srtctl/compile/dynamo.hpp"
#include "srtctl/compile/frontends/frontend.hpp"
#include "srtctl/compile/workers.hpp"
#include "srtctl/plan/endpoints.hpp"

namespace srtctl::compile {
namespace {

void launch_tilert_router(Job& job, plan::Step& step, int /*node*/) {
  step.after = await_workers(job);
  add_setup_script(job, step);
  const Process& prefill = *serving_processes(job, "prefill").front();
  append(step.argv, {"python", "-m", "tilert.pd_vllm.pd_router", "--vllm-url",
                     "http://" + job.endpoint(prefill.node, prefill.http), "--decode"});
  for (const Process* decode : serving_processes(job, "decode")) {
    step.argv.push_back(
        fmt::format("{}:{}", job.endpoint(decode->node, decode->nixl), plan::port_reference(decode->http)));
  }
  append(step.argv, {"--host", "0.0.0.0", "--port", std::to_string(step.ports["http"])});
  append_flags(step.argv, job.recipe.frontend.args, kRouterFlags);
}

void await_tilert_router(Job& job) {
  job.plan.health.probes.emplace_back(api_probe(job, "/health")).pattern = R"("status"\s*:\s*"ok")";
  await_each_worker(job);
}

}  // namespace

constexpr Frontend kTilertRouter{"tilert-router", "router", launch_tilert_router, await_tilert_router};

}  // namespace srtctl::compile
