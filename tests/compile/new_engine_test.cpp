// This file is all that an engine needs. add_engine() stands for its line in srtctl/compile/engines/list.cpp.

#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/inferencex/acceptance.hpp"
#include "srtctl/recipe/schema.hpp"
#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

struct ToySettings {
  int gears = 3;
};

constexpr compile::Engine kToy{
    .kind = {.type = "toy",
             .frontends = "direct",
             .default_frontend = "direct",
             .fields =
                 [](recipe::Engine& knobs, yaml::Fields& table) {
                   table.add("gears", knobs.own_settings.emplace<ToySettings>().gears, "toy: its gears.", {.min = 1});
                 },
             .speculation = {.draft = [](const recipe::Role& role) { return recipe::Draft{role.arg("guess").text}; },
                             .fix_length =
                                 [](const recipe::Role&, double length) {
                                   return recipe::RoleChanges{.env = {{"TOY_KEEP", format_float(length)}}};
                                 },
                             .length_setting = "TOY_KEEP"}},
    .launch = [](const compile::Launch& launch) {
      launch.add({"toy-server"});
      launch.flag("--port", launch.process.http);
      launch.flag("--gears", launch.knobs.own<ToySettings>().gears);
      launch.add_args({});
    }};

constexpr const char* kToyRecipe = R"(schema: 2
name: toy
model: {path: /m, container: /i.sqsh, precision: fp8}
resources: {gpu_type: h100, gpus_per_node: 1}
engine: {type: toy, gears: 5}
roles: {agg: {nodes: 1, workers: 1, args: {guess: MTP}}}
)";

void use_toy_engine() {
  compile::add_engine(kToy);
  EXPECT_THAT(step_of(planned(compiled(kToyRecipe)), "agg-0").argv,
              ElementsAre("toy-server", "--port", "8000", "--gears", "5", "--guess", "MTP"));
  EXPECT_THAT(findings_of(compiled(kToyRecipe, {"engine.gears=0"})), Contains(HasSubstr("gears")));
  EXPECT_THAT(findings_of(compiled(kToyRecipe, {"engine.type=vllm"})), Contains(HasSubstr("no field `gears`")));
  EXPECT_THAT(recipe::reference_page(), HasSubstr("toy: its gears."));

  Diagnostics findings;
  yaml::Document document = yaml::parse({"toy.yaml", kToyRecipe}, findings).value();
  const recipe::Recipe read = recipe::read_recipe(document.root, {}, findings);
  EXPECT_EQ(inferencex::draft_of(read, read.roles.agg).value().method, "mtp");
  EXPECT_TRUE(inferencex::fix_acceptance(document.root, read, read.roles.agg, 2.5));
  EXPECT_EQ(planned(compile::compile(document, "", {})).acceptance_length, 2.5);
  inferencex::drop_forced_acceptance(document.root, "");
  EXPECT_EQ(planned(compile::compile(document, "", {})).acceptance_length, std::nullopt);
}

}  // namespace

TEST(NewEngine, OneFileGivesItsKeysItsCommandItsManualAndItsSpeculation) {
  // The engine is added in a fresh process, so that the other tests see only the real engines.
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(
      {
        use_toy_engine();
        std::exit(testing::Test::HasFailure() ? 1 : 0);
      },
      testing::ExitedWithCode(0), "");
}

}  // namespace srtctl::test
