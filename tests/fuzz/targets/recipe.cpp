#include "srtctl/compile/description.hpp"
#include "srtctl/compile/migration.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

constexpr std::string_view kEditedRecipe = R"(schema: 2
name: edited
model: {path: /model, container: /image.sqsh, precision: fp8}
resources: {gpu_type: h100, gpus_per_node: 8}
engine: sglang
roles:
  agg: {nodes: 1, workers: 1, args: {sizes: [1, 2]}}
benchmark: {type: sa-bench, isl: 8, osl: 8, concurrencies: [1, 2]}
)";

void check_compilation(const compile::Compilation& compilation) {
  const Diagnostics findings = compilation.findings();
  require(!compilation.variants.empty() || findings.has_errors(), "a recipe gives a variant or an error");
  require(render_text(findings).empty() == findings.items().empty(), "findings are shown");
  for (const compile::Variant& variant : compilation.variants) {
    require(variant.plan.has_value() != variant.diagnostics.has_errors(), "a variant has a plan or an error");
  }
  if (compilation.variants.empty() || !compilation.variants[0].plan) return;
  const plan::Plan& plan = *compilation.variants[0].plan;
  const std::string stored = dump_json(to_json(plan));
  const auto loaded = parse_json(stored).and_then(plan::plan_from_json);
  require(loaded.has_value(), "a stored plan opens: " + (loaded ? "" : loaded.error().message));
  require_same(dump_json(to_json(*loaded)), stored, "a stored plan opens unchanged");
  require(!compile::describe_plan(plan, false).empty(), "a plan can be shown");
}

Words recipe_seeds(const Path& root) {
  Words seeds = texts_in(root / "recipes/examples");
  seeds.push_back(read_file(root / "tests/compile/rare-features.yaml").value());
  return seeds;
}

void check_recipe(std::string_view input) {
  check_compilation(compile::compile(Source{"r.yaml", std::string(input)}, "", {.keep_yaml = true}));
}

Words migration_seeds(const Path& root) { return {read_file(root / "recipes/examples/schema-1.yaml").value()}; }

void check_migration(std::string_view input) {
  const compile::Migration first = compile::migrate({"r.yaml", std::string(input)}, {});
  if (first.text.empty()) return;
  require(!compile::migrate({"r.yaml", first.text}, {}).changed, "a second migration changes nothing");
}

Words edit_seeds(const Path&) {
  return {"roles.agg.nodes=2",         "benchmark.concurrencies[1]=16", "roles.agg.args.\"a.b\"=[1, two, {c: 3}]",
          "roles.agg.env.'X'=\"a b\"", "roles.agg.args.sizes[0]",       "name={\"a\": 1}"};
}

void check_edit(std::string_view input) {
  const std::string argument(input.substr(0, input.find('\0')));
  const auto edit = contains(argument, "=") ? recipe::parse_set(argument) : recipe::parse_unset(argument);
  if (!edit) return require(edit.error().usage, "a bad path is a usage error");
  const compile::Compilation edited =
      compile::compile(Source{"r.yaml", std::string(kEditedRecipe)}, "", {.edits = {*edit}, .keep_yaml = true});
  check_compilation(edited);
  Diagnostics found;
  require(yaml::parse({"config.yaml", edited.source_yaml}, found).has_value(), "the edited recipe that is kept opens");
}

Words cluster_seeds(const Path& root) { return texts_in(root / "launchers/clusters"); }

void check_cluster(std::string_view input) {
  Diagnostics found;
  const auto document = yaml::parse({"srtslurm.yaml", std::string(input)}, found);
  if (!document) return;
  const compile::Settings settings{.cluster = cluster::read_cluster(document->root, found)};
  if (found.has_errors()) return;
  check_compilation(compile::compile(Source{"r.yaml", std::string(kEditedRecipe)}, "", settings));
}

const Registration kRecipe("recipe", {recipe_seeds, check_recipe, 200});
const Registration kMigration("migration", {migration_seeds, check_migration, 100});
const Registration kEdit("set", {edit_seeds, check_edit, 200});
const Registration kCluster("cluster", {cluster_seeds, check_cluster, 100});

}  // namespace
}  // namespace srtctl::fuzz
