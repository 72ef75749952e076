#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

compile::Compilation laptop_with(const Words& edits) { return compiled(example("llamacpp-cpu"), edits); }

std::vector<Words> worker_nodes(const plan::Plan& plan) {
  std::vector<Words> nodes;
  for (const plan::Step& step : plan.steps) {
    if (step.kind != plan::StepKind::worker) continue;
    EXPECT_THAT(step.gpus, IsEmpty()) << step.name;
    if (step.leads_a_worker()) nodes.emplace_back();
    nodes.back().push_back(step.nodes.front());
  }
  return nodes;
}

}  // namespace

TEST(CustomEngine, PlaceholdersAreFilledInTheCommandTheArgsAndTheVariables) {
  const plan::Plan plan = planned(
      laptop_with({"engine.command=serve 'a b' {served_name} ${HOME} '{\"a\": 1}'",
                   "engine.served_model_name=it's $mine", "roles.agg.args", "roles.agg.env.LISTEN=at {host}:{port}"}));
  const plan::Step& server = step_of(plan, "agg-0");
  EXPECT_THAT(server.argv, ElementsAre("serve", "a b", "it's $mine", "${HOME}", "{\"a\": 1}"));
  EXPECT_EQ(server.env.get("LISTEN"), "at 10.0.0.0:8000");
  EXPECT_THAT(step_of(planned(laptop_with({"roles.agg.args.log_name=as-{served_name}"})), "agg-0").argv,
              IsSupersetOf({"--log_name", "as-model.gguf"}));
}

TEST(CustomEngine, AWorkerOverSeveralNodesIsToldItsPlace) {
  const plan::Plan plan = planned(
      laptop_with({"resources.gpus_per_node=4", "resources.gpu_type=h100", "roles.agg.nodes=2", "roles.agg.args",
                   "engine.command=s {port} {gpu_count} {node_count} {node_rank} {leader_host} {host}"}));
  EXPECT_THAT(step_of(plan, "agg-0.1").argv, ElementsAre("s", "8000", "8", "2", "1", "10.0.0.0", "10.0.0.1"));
}

TEST(CustomEngine, WorkersBehindARouterGetTheirOwnPortsAndGpus) {
  const plan::Plan plan = planned(laptop_with({"resources.gpus_per_node=2", "resources.gpu_type=h100",
                                               "frontend.type=smg", "roles.agg.workers=2", "engine.health_path=/up"}));
  const plan::Step& second = step_of(plan, "agg-1");
  EXPECT_EQ(second.env.get("CUDA_VISIBLE_DEVICES"), "1");
  EXPECT_THAT(second.argv, Contains(std::to_string(second.ports.get("http"))));
  EXPECT_NE(second.ports.get("http"), step_of(plan, "agg-0").ports.get("http"));
  EXPECT_EQ(second.ready.at(0).path, "/up");
}

TEST(CustomEngine, MistakesAreNamed) {
  const std::pair<Words, std::string> cases[] = {
      {{"engine.command=serve {port} {modle}"}, "error[bad-placeholder] `{modle}` is no placeholder"},
      {{"engine.command=serve --port 1234"}, "error[bad-placeholder] the server is not told on which port"},
      {{"engine.health_path=health"}, "error[bad-value] `health_path`"},
      {{"engine.command=serve 'open"}, "error[bad-value]"},
      {{"engine.command"}, "error[missing-field] a `custom` engine needs `command`"},
      {{"frontend.type=dynamo", "dynamo.install=false"}, "error[conflicting-keys] the frontend `dynamo` cannot serve"},
      {{"roles.agg.workers=2"}, "error[conflicting-keys] `direct` has no router"},
      {{"roles.agg.gpus=1"}, "error[conflicting-keys] a worker cannot have GPUs"},
      {{"telemetry.enabled=true"}, "error[bad-telemetry] a job without GPUs"},
  };
  for (const auto& [edits, finding] : cases)
    EXPECT_THAT(findings_of(laptop_with(edits)), Contains(StartsWith(finding))) << join(edits, " ");
}

TEST(JobWithoutGpus, AsksSlurmForNone) {
  const plan::Plan plan = planned(laptop_with({}));
  EXPECT_FALSE(plan.sbatch.at(0).contains("gpus-per-node"));
  EXPECT_FALSE(step_of(plan, "agg-0").env.contains("CUDA_VISIBLE_DEVICES"));
}

TEST(JobWithoutGpus, WorkersShareTheNodesEvenly) {
  const auto nodes_for = [](int nodes, int workers) {
    return worker_nodes(planned(laptop_with({"frontend.type=smg", fmt::format("roles.agg.nodes={}", nodes),
                                             fmt::format("roles.agg.workers={}", workers)})));
  };
  EXPECT_THAT(nodes_for(2, 3), ElementsAre(Words{"n0"}, Words{"n1"}, Words{"n0"}));
  EXPECT_THAT(nodes_for(4, 2), ElementsAre(Words{"n0", "n1"}, Words{"n2", "n3"}));
}

TEST(JobWithoutGpus, EachExampleIsPlannedOrRefusedByName) {
  for (const Path& file : list_folder(source_root() / "recipes/examples")) {
    const compile::Compilation compilation = compiled(must(read_file(file)), {"resources.gpus_per_node=0"});
    for (const compile::Variant& variant : compilation.variants) {
      if (!variant.plan) {
        EXPECT_THAT(variant.diagnostics.first_error()->message, HasSubstr("GPU")) << file;
        continue;
      }
      for (const plan::Step& step : variant.plan->steps) EXPECT_THAT(step.argv, Not(Contains("--device-ids"))) << file;
      EXPECT_THAT(worker_nodes(*variant.plan), Not(IsEmpty())) << file;
    }
  }
}

}  // namespace srtctl::test
