#include "srtctl/compile/frontends/frontend.hpp"
#include "srtctl/compile/workers.hpp"

namespace srtctl::compile {
namespace {

yaml::Node server_group(const Job& job, std::string_view role, const yaml::Node& router) {
  Words urls;
  for (const Process* process : serving_processes(job, role))
    urls.push_back(job.endpoint(process->node, process->http));
  yaml::Node group = yaml::from_json(Json::Object{{"num_instances", std::ssize(urls)}, {"urls", urls}});
  if (!router.children.empty()) group.set("router", router);
  return group;
}

void launch_trtllm_serve(Job& job, plan::Step& step, int /*node*/) {
  const recipe::Frontend& given = job.recipe.frontend;
  yaml::Node config = yaml::make_map({{"context_servers", server_group(job, "prefill", given.ctx_router)},
                                      {"generation_servers", server_group(job, "decode", given.gen_router)},
                                      {"hostname", yaml::make_text("0.0.0.0")},
                                      {"port", yaml::from_json(kPublicPort)}});
  for (const yaml::Node& extra : given.server_config_extra.children) config.set(extra.key, extra);
  step.mpi = "pmix";
  step.after = await_workers(job);
  append(step.argv, {"trtllm-serve", "disaggregated", "--config", job.add_file("ser.yaml", config)});
  append_flags(step.argv, given.args, kFlagsAsWritten);
}

void await_trtllm_serve(Job& job) { job.plan.health.probes.push_back(api_probe(job, "/health")); }

}  // namespace

constexpr Frontend kTrtllmServe{"trtllm_serve", "frontend", launch_trtllm_serve, await_trtllm_serve};

}  // namespace srtctl::compile
