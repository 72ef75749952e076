#include <set>

#include "srtctl/plan/benchmark.hpp"
#include "srtctl/recipe/rules.hpp"

namespace srtctl::recipe {
namespace {

constexpr std::size_t kMostBenchmarks = 100;
constexpr std::size_t kLongestBenchmarkName = 64;

void check_keys_of_type(const Recipe& recipe, const Benchmark& given, Diagnostics& diagnostics) {
  for (const yaml::Node& member : recipe.node_of(given).children) {
    if (member.is_null() || !belongs_to_other_benchmarks(member.key, given.type)) continue;
    static const Json keys = yaml::schema_of<Benchmark>()["properties"];
    const Json value = to_json(member);
    if (value == keys[member.key]["default"] || value == Json("inf") || value == Json(Json::Object{})) continue;
    diagnostics.error(member.place(), "conflicting-keys", "a `{}` benchmark does not read `{}`", given.type, member.key)
        .also(recipe.at(given.path("type")), "the type is set here");
  }
}

/// The rules are strict because the name is also used for a folder and for steps.
bool is_benchmark_name(std::string_view name) {
  return name.size() <= kLongestBenchmarkName && !name.starts_with('-') && is_alphanumeric_or(name, "_-");
}

void check_benchmark_list(const Recipe& recipe, Diagnostics& diagnostics) {
  if (!recipe.tree["benchmark"].is_null()) {
    diagnostics.error(recipe.at("benchmarks"), "conflicting-keys", "a recipe has `benchmark` or `benchmarks`, not both")
        .also(recipe.at("benchmark"), "the other is here")
        .help("move that block into the list, and give it a `name`");
  }
  if (!recipe.benchmarks.front().is_listed() || recipe.benchmarks.size() > kMostBenchmarks) {
    diagnostics.error(recipe.at("benchmarks"), "bad-value", "`benchmarks` takes 1 to {} blocks", kMostBenchmarks);
    return;
  }
  // Names are compared without case, because some file systems ignore case.
  std::set<std::string> names;
  for (const Benchmark& given : recipe.benchmarks) {
    const Span place = recipe.at(given.path("name"));
    if (given.name.empty()) {
      diagnostics.error(place, "missing-field", "each of `benchmarks` needs a `name`");
    } else if (!is_benchmark_name(given.name)) {
      diagnostics.error(place, "bad-value", "a benchmark's name is up to {} letters, digits, `_` and `-`",
                        kLongestBenchmarkName);
    } else if (is_one_of(given.name, {plan::kPostEval, record::kSoleBenchmark})) {
      diagnostics.error(place, "bad-value", "the name `{}` is reserved for srtctl", given.name);
    } else if (!names.insert(to_lower(given.name)).second) {
      diagnostics.error(place, "bad-value", "another benchmark is called `{}`", given.name);
    }
    if (given.type == "manual") {
      diagnostics
          .error(recipe.at(given.path("type")), "bad-value", "each of `benchmarks` needs a `type` that ends by itself")
          .help("`manual`, the default, serves until it is stopped");
    }
  }
}

}  // namespace

void check_benchmarks(const Recipe& recipe, Diagnostics& diagnostics) {
  for (const Benchmark& given : recipe.benchmarks) check_keys_of_type(recipe, given, diagnostics);
  if (!recipe.tree["benchmarks"].is_null()) return check_benchmark_list(recipe, diagnostics);
  if (const yaml::Node& name = recipe.tree["benchmark"]["name"]; !name.is_null())
    yaml::warn_unused(diagnostics, name, "only the blocks of `benchmarks` have names");
}

}  // namespace srtctl::recipe
