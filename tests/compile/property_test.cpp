// Compiles seeded random recipes, and checks the properties that every plan must have.

#include <random>
#include <set>

#include "srtctl/compile/migration.hpp"
#include "srtctl/yaml/write.hpp"
#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : generator_(seed) {}
  std::size_t below(std::size_t count) { return generator_() % count; }
  bool flip() { return below(2) == 1; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::mt19937 generator_;
};

Json::Object random_section(Dice& dice, const std::string& engine, int gpus) {
  if (engine == "mocker") return {};
  if (engine == "trtllm") return {{"tensor_parallel_size", gpus}};
  const int replicas = engine == "vllm" && gpus % 2 == 0 ? dice.pick({1, 2, gpus}) : 1;
  Json::Object section{{"tensor-parallel-size", gpus / replicas}};
  if (replicas > 1) section["data-parallel-size"] = replicas;
  return section;
}

/// The recipes are in schema 1. Many of them ask for more GPUs than their nodes have.
std::string random_recipe(unsigned seed) {
  Dice dice(seed);
  const std::string engine = dice.pick({"sglang", "vllm", "trtllm", "mocker"});
  Json::Object resources{
      {"gpu_type", "gb200"}, {"gpus_per_node", dice.pick({4, 8})}, {"spread_workers", dice.below(5) == 0}};
  Json::Object sections;
  for (const std::string& role : dice.flip() ? Words{"agg"} : Words{"prefill", "decode"}) {
    const int gpus = dice.pick({1, 2, 2, 3, 4, 8, 16});
    resources.update({{role + "_nodes", dice.below(4) + (role == "decode" ? 0 : 1)},
                      {role + "_workers", dice.below(3) + 1},
                      {"gpus_per_" + role, gpus}});
    sections[role == "agg" ? "aggregated" : role] = random_section(dice, engine, gpus);
  }
  Json::Object backend{{"type", engine}, {engine + "_config", sections}};
  if (engine == "vllm") {
    backend.update({{"dp_launch_mode", dice.pick({"per_node", "per_gpu"})},
                    {"allow_prefill_decode_colocation", dice.flip()},
                    {"allow_prefill_decode_colocation_across_nodes", dice.flip()}});
  }
  if ((engine == "vllm" || engine == "sglang") && dice.flip()) backend["kv_events_config"] = true;
  const bool router = engine == "sglang" && dice.flip();
  return dump_json(Json::Object{{"name", "random"},
                                {"model", Json::Object{{"path", "/m"}, {"container", "image"}, {"precision", "fp8"}}},
                                {"resources", resources},
                                {"backend", backend},
                                {"frontend", Json::Object{{"type", router ? "sglang" : "dynamo"},
                                                          {"enable_multiple_frontends", dice.flip()},
                                                          {"dedicated_node", dice.flip()}}},
                                {"infra", Json::Object{{"etcd_nats_dedicated_node", dice.flip()}}},
                                {"benchmark", Json::Object{{"type", "custom"},
                                                           {"command", "run"},
                                                           {"client_dedicated_node", dice.flip()},
                                                           {"colocate_with_frontend", dice.flip()}}}});
}

void expect_nothing_twice(const plan::Plan& plan) {
  std::set<std::string> taken;
  for (const plan::Step& step : plan.steps) {
    EXPECT_TRUE(taken.insert("step " + step.name).second) << step.name;
    EXPECT_TRUE(taken.insert("log " + step.log).second) << step.log;
    for (const std::string& earlier : step.after) EXPECT_EQ(step_of(plan, earlier).stage, step.stage);
    for (const auto& [purpose, port] : step.ports)
      EXPECT_TRUE(taken.insert(fmt::format("{}:{}", step.nodes[0], port)).second) << port;
    for (std::size_t node = 0; node < step.nodes.size(); ++node) {
      EXPECT_NE(plan.find_host(step.nodes[node]), nullptr);
      for (const int gpu : step.gpus_on(node)) {
        EXPECT_LT(gpu, plan.gpus_per_node);
        EXPECT_TRUE(taken.insert(fmt::format("{} GPU {}", step.nodes[node], gpu)).second) << step.name;
      }
    }
  }
}

void collect_nodes(yaml::Node& node, std::vector<yaml::Node*>& all) {
  for (yaml::Node& child : node.children) {
    all.push_back(&child);
    collect_nodes(child, all);
  }
}

}  // namespace

TEST(Properties, NoPlanGivesAGpuOrAPortTwice) {
  int plans = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    const std::string text = random_recipe(seed);
    SCOPED_TRACE(text);
    const compile::Compilation compilation = compiled(text);
    EXPECT_THAT(findings_of(compilation), Each(Not(HasSubstr("clash"))));
    if (!compilation.variants.at(0).plan) continue;
    expect_nothing_twice(*compilation.variants[0].plan);
    ++plans;
  }
  EXPECT_GT(plans, 200);
}

TEST(Properties, MigratingChangesAPlanOnlyAsTheManualSaysAndOnlyOnce) {
  const auto documented =
      AnyOf(EndsWith("adds MASTER_ADDR"), EndsWith("adds MASTER_PORT"), EndsWith("adds enable_iter_perf_stats"),
            EndsWith("the order of its tasks"), EndsWith("adds --skip-server-warmup"),
            AnyOf(EndsWith("adds --prometheus-port"), EndsWith("adds --worker-startup-timeout-secs")),
            AnyOf(EndsWith("drops NATS_SERVER"), EndsWith("adds --model-name")), EndsWith("AIPERF_SERVER_METRICS_URLS"),
            EndsWith("changes SRTCTL_FRONTEND_TYPE"));
  for (unsigned seed = 0; seed < 250; ++seed) {
    const std::string text = random_recipe(seed);
    const compile::Migration migration = compile::migrate({"r.yaml", text}, {});
    ASSERT_TRUE(migration.changed) << text;
    EXPECT_THAT(migration.differences, Each(documented)) << text;
    EXPECT_FALSE(compile::migrate({"r.yaml", migration.text}, {}).changed) << migration.text;
  }
}

TEST(Properties, AnyValueInAnyPlaceGivesAPlanOrAnError) {
  std::vector<Path> files = list_folder(source_root() / "recipes/examples");
  files.push_back(source_root() / "tests/compile/rare-features.yaml");
  for (unsigned seed = 0; seed < 1200; ++seed) {
    Dice dice(seed);
    Diagnostics ignored;
    yaml::Document document = yaml::parse_file(files[seed % files.size()], ignored).value();
    std::vector<yaml::Node*> nodes;
    collect_nodes(document.root, nodes);
    const Json value = dice.pick<Json>({nullptr, 0, -1, 3, 2147483647, 0.5, true, "", "colocate", "dedicated", "none",
                                        "vllm", Json::Array{}, Json::Array{1}, Json::Object{}, Json::Object{{"a", 1}}});
    nodes[dice.below(nodes.size())]->assign(yaml::from_json(value));
    const std::string text = yaml::write(document.root);
    const compile::Compilation compilation = compiled(text);
    EXPECT_EQ(compilation.variants.empty(), compilation.diagnostics.has_errors()) << text;
    for (const compile::Variant& variant : compilation.variants)
      EXPECT_NE(variant.plan.has_value(), variant.diagnostics.has_errors()) << text;
  }
}

}  // namespace srtctl::test
