#include "srtctl/compile/dynamo.hpp"
#include "srtctl/compile/frontends/frontend.hpp"
#include "srtctl/compile/workers.hpp"
#include "srtctl/plan/endpoints.hpp"

namespace srtctl::compile {
namespace {

/// Either fault would show only once the weights have loaded.
void lint_tilert_router(const Job& job) {
  const recipe::Recipe& recipe = job.recipe;
  const yaml::Node& args = recipe.frontend.args;
  if (args["parser"].text != "none" && !mentions_flag(args, "model-path")) {
    job.lints.error(recipe.at("frontend.type"), "tilert-router", "TileRT's router does not start without a tokenizer")
        .help("give `model-path` in `frontend.args`, or `parser: none`");
  }
  for (const recipe::Benchmark& given : recipe.benchmarks) {
    if (given.type != plan::kNativeType || job.settings.serve_only) continue;
    job.lints
        .error(recipe.at(given.path("type")), "tilert-router",
               "`sa-bench` streams from /v1/completions, which TileRT's router refuses")
        .help("use a `custom` benchmark that calls /v1/chat/completions");
  }
}

void launch_tilert_router(Job& job, plan::Step& step, int /*node*/) {
  lint_tilert_router(job);
  step.after = await_workers(job);
  add_setup_script(job, step);
  const Process& prefill = *serving_processes(job, "prefill").front();
  append(step.argv, {"python", "-m", "tilert.pd_vllm.pd_router", "--vllm-url",
                     "http://" + job.endpoint(prefill.node, prefill.http), "--decode"});
  for (const Process* decode : serving_processes(job, "decode")) {
    step.argv.push_back(
        fmt::format("{}:{}", job.endpoint(decode->node, decode->nixl), plan::port_reference(decode->http)));
  }
  flag_address(step);
  append_flags(step.argv, job.recipe.frontend.args, kRouterFlags);
}

void await_tilert_router(Job& job) {
  job.plan.health.probes.emplace_back(api_probe(job, "/health")).pattern = R"("status"\s*:\s*"ok")";
  await_each_worker(job);
}

}  // namespace

constexpr Frontend kTilertRouter{"tilert-router", "router", launch_tilert_router, await_tilert_router};

}  // namespace srtctl::compile
