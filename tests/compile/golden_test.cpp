#include "srtctl/base/environment.hpp"
#include "srtctl/base/shell.hpp"
#include "srtctl/yaml/write.hpp"
#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

/// Leaves out the values that equal those in `usual`, so that a golden file shows only what its recipe decides.
Json without_the_usual(const Json& value, const Json& usual) {
  Json kept = Json::Object{};
  for (const auto& [key, member] : value.members()) {
    const bool nested = member.is_object() && usual[key].is_object();
    if (member != usual[key]) kept.set(key, nested ? without_the_usual(member, usual[key]) : member);
  }
  return kept;
}

std::string golden_text(const plan::Plan& plan) {
  plan::Plan blank;
  blank.steps.emplace_back().ready.emplace_back();
  Json usual_step = to_json(blank)["steps"].items().front();
  const Json usual_probe = usual_step["ready"].items().front();
  usual_step.set("ready", Json::Array{});
  const auto shorten = [&](Json& probes) {
    for (Json& probe : probes.edit_items()) probe = without_the_usual(probe, usual_probe);
  };

  Json json = without_the_usual(to_json(plan), to_json(plan::Plan{}));
  for (const char* key : {"hosts", "files", "job_id", "site"}) json.edit_members().erase(key);
  if (json["health"].contains("probes")) shorten(json.edit_members()["health"].edit_members()["probes"]);
  for (std::size_t i = 0; Json & step : json.edit_members()["steps"].edit_items()) {
    shorten(step.edit_members()["ready"]);
    step.set("argv", shell_join(plan.steps[i++].argv));
    const Json mounts = step["mounts"];
    step = without_the_usual(step, usual_step);
    if (!mounts.items().empty()) usual_step.set("mounts", mounts);
  }
  return yaml::write(yaml::from_json(json));
}

void expect_golden(const Path& recipe) {
  const compile::Compilation compilation = compiled(must(read_file(recipe)));
  EXPECT_EQ(render_text(compilation.findings()), "") << recipe;
  for (const compile::Variant& variant : compilation.variants) {
    if (!variant.plan || (variant.grid_point && variant.suffix != "sweep_0")) continue;
    const Path golden = source_root() / "tests/compile/golden" /
                        fmt::format("{}{}{}.yaml", recipe.stem(), variant.suffix.empty() ? "" : ".", variant.suffix);
    const std::string text = golden_text(on_numbered_hosts(*variant.plan));
    if (!environment_variable("SRTCTL_REWRITE_GOLDEN").empty()) must(write_file(golden, text));
    EXPECT_EQ(text, read_file(golden).value_or(""))
        << golden << ": if the change is meant, run tests/compile/regenerate";
  }
}

}  // namespace

TEST(Golden, EachExampleHasNoFindingAndItsCheckedInPlan) {
  const auto examples = list_folder(source_root() / "recipes/examples");
  ASSERT_THAT(examples, Not(IsEmpty()));
  std::ranges::for_each(examples, expect_golden);
}

TEST(Golden, RareFeatures) { expect_golden(source_root() / "tests/compile/rare-features.yaml"); }

}  // namespace srtctl::test
