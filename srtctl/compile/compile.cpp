#include "srtctl/compile/compile.hpp"

#include <atomic>
#include <set>

#include "srtctl/base/parallel.hpp"
#include "srtctl/compile/allocation.hpp"
#include "srtctl/compile/bare_nodes.hpp"
#include "srtctl/compile/frontends/frontend.hpp"
#include "srtctl/compile/lints/lints.hpp"
#include "srtctl/compile/passes.hpp"
#include "srtctl/compile/services.hpp"
#include "srtctl/compile/telemetry.hpp"
#include "srtctl/compile/workers.hpp"
#include "srtctl/recipe/defaults.hpp"
#include "srtctl/recipe/rules.hpp"
#include "srtctl/recipe/variants.hpp"
#include "srtctl/yaml/size.hpp"
#include "srtctl/yaml/write.hpp"

namespace srtctl::compile {
namespace {

constexpr std::size_t kMaxValuesInAPlan = 2'000'000;
constexpr std::size_t kMaxSlotsInAllVariants = 200'000;
/// With fewer variants than this, starting a thread takes longer than the time that the thread would save.
constexpr std::size_t kFewestVariantsForThreads = 16;

/// Checks the limit on a job's size. Each worker gets a step on each of its nodes, and each step has its own copy of
/// the role's settings.
bool claim_room(const recipe::Recipe& recipe, const Layout& layout, std::atomic<std::size_t>& slots_so_far,
                Diagnostics& diagnostics) {
  std::size_t slots = 0;
  for (const Worker& worker : layout.workers) slots += worker.slots.size();
  slots_so_far += slots;
  if (slots * count_values(recipe.tree) <= kMaxValuesInAPlan) return true;
  diagnostics.error(recipe.at("roles"), "input-too-large",
                    "counted once for each worker on each node, the recipe has more than {} values", kMaxValuesInAPlan);
  return false;
}

/// Only a service's name comes from the user, so only a service can clash with a name that the compiler uses.
void check_step_names(Job& job) {
  std::set<std::string_view> names{"agent"};
  for (const plan::Step& step : job.plan.steps) {
    if (names.insert(step.name).second) continue;
    job.error("services", "bad-service", "a service cannot be called `{}`: another step is", step.name);
  }
}

void build_plan(Job& job) {
  describe_job(job);
  describe_allocation(job);
  lay_out_processes(job);
  add_preparation(job);
  job.prerequisites = add_services(job, "infra", {});
  append(job.prerequisites, add_services(job, "before_workers", job.prerequisites));
  add_workers(job);
  Words serving = add_frontend(job);
  append(serving, job.prerequisites);
  add_services(job, "after_frontend", serving);
  add_telemetry(job);
  add_benchmarks(job);
  add_engine_metrics(job);
  add_gpu_preparation(job);
  check_step_names(job);
  for (plan::Step& step : job.plan.steps) {
    if (!step.image.empty() && !job.settings.container_workdir.empty())
      step.srun_options.set_default("container-workdir", job.settings.container_workdir);
  }
}

/// The plan is whole only if there is no error.
std::optional<plan::Plan> plan_recipe(const recipe::Recipe& recipe, const Settings& settings, Diagnostics& diagnostics,
                                      Diagnostics& lints, std::atomic<std::size_t>& slots_so_far) {
  check_settings(recipe, diagnostics);
  lint_hygiene(recipe, lints);
  auto layout = check_topology(recipe, diagnostics) ? lay_out(recipe, diagnostics) : std::nullopt;
  if (!layout || !claim_room(recipe, *layout, slots_so_far, diagnostics)) return std::nullopt;
  Job job(recipe, *std::move(layout), settings, diagnostics, lints);
  build_plan(job);
  lint_resources(job);
  lint_serving(job);
  lint_durations(job);
  settle_on_bare_nodes(job);
  return std::move(job.plan);
}

Variant compile_variant(yaml::Node tree, const recipe::Choice& choice, const Source& source, const Settings& settings,
                        std::atomic<std::size_t>& slots_so_far) {
  Variant variant{.label = choice.label(), .suffix = choice.suffix(), .grid_point = choice.is_grid_point()};
  Diagnostics found;
  Diagnostics lints;
  auto plan =
      plan_recipe(recipe::read_recipe(std::move(tree), settings.cluster, found), settings, found, lints, slots_so_far);
  drop_silenced(found, source, true);
  drop_silenced(lints, source, false);
  variant.diagnostics.merge(found);
  variant.diagnostics.merge(lints);
  for (Diagnostic& finding : variant.diagnostics.items()) {
    if (finding.where.file.empty()) finding.where.file = source.name;
  }
  if (variant.diagnostics.has_errors() || settings.purpose == Purpose::check) return variant;
  plan->variant = variant.label;
  variant.plan = std::move(plan);
  return variant;
}

/// A matrix row gives these references their values.
void drop_row_references(yaml::Node& tree) {
  std::erase_if(tree.children, [](const yaml::Node& value) {
    return value.text.starts_with("@fabric.") || value.text.starts_with("@dram.");
  });
  for (yaml::Node& child : tree.children) drop_row_references(child);
}

/// Checks the keys that a fragment has, and their values. Its matrix row may supply any key that is missing.
Variant check_fragment(yaml::Node tree, const recipe::Choice& choice, const Source& source, const Settings& settings) {
  Variant variant{.label = choice.label(), .suffix = choice.suffix()};
  drop_row_references(tree);
  recipe::read_recipe(std::move(tree), settings.cluster, variant.diagnostics);
  std::erase_if(variant.diagnostics.items(), [](const Diagnostic& finding) {
    return finding.name == "missing-field" || finding.severity != Severity::error;
  });
  drop_silenced(variant.diagnostics, source, true);
  return variant;
}

/// `is_as_read` says that the tree is still what the document's text gives.
Compilation compile_parsed(yaml::Document document, bool is_as_read, std::string_view selector,
                           const Settings& settings, Diagnostics found, const PlanTaker& take) {
  Compilation result{.file = document.source->name, .diagnostics = std::move(found)};
  const bool must_be_written = settings.keep_yaml && !(is_as_read && settings.edits.empty());
  const yaml::Document unedited = must_be_written ? document : yaml::Document{};
  yaml::Node& root = document.root;
  recipe::apply_edits(root, settings.edits, result.diagnostics);
  const yaml::Node& common = root.find("base") ? root["base"] : root;
  result.is_fragment = common["roles"].is_map() && !common["model"].find("path") &&
                       !common["model"].find("container") && !common["model"].is_scalar();
  const std::vector<recipe::Choice> choices = recipe::select_variants(root, selector, result.diagnostics);
  drop_silenced(result.diagnostics, *document.source, true);

  // Keep the tree from before aliases are replaced, so that a job's stored recipe names its model and images as the
  // user did.
  const yaml::Node as_written = settings.keep_yaml ? root : yaml::Node{};
  if (settings.keep_yaml) result.source_yaml = must_be_written ? yaml::write(root, unedited) : document.source->text;
  recipe::apply_aliases(root, settings.cluster);
  std::atomic<std::size_t> slots = 0;
  result.variants.resize(choices.size());
  const auto compile_choice = [&](std::size_t position) {
    const recipe::Choice& choice = choices[position];
    Variant& variant = result.variants[position];
    if (slots > kMaxSlotsInAllVariants) return;
    variant = result.is_fragment && settings.purpose == Purpose::check
                  ? check_fragment(resolve_variant(root, choice), choice, *document.source, settings)
                  : compile_variant(resolve_variant(root, choice), choice, *document.source, settings, slots);
    if (variant.plan) variant.plan->swept = swept_values(root, choice);
    if (settings.keep_yaml) variant.resolved_yaml = yaml::write(resolve_variant(as_written, choice));
    if (!take || !variant.plan) return;
    take(result, variant);
    variant.plan.reset();
    std::string().swap(variant.resolved_yaml);
  };
  parallel_for(choices.size(), compile_choice, choices.size() < kFewestVariantsForThreads ? 1 : 0);
  if (slots > kMaxSlotsInAllVariants) {
    result.diagnostics.error(root.span, "input-too-large",
                             "counted once on each of their nodes, the variants have more than {} workers in all",
                             kMaxSlotsInAllVariants);
    result.variants.clear();
  }
  return result;
}

}  // namespace

Diagnostics Compilation::findings() const {
  const bool some_run =
      std::ranges::any_of(variants, [](const Variant& variant) { return !variant.diagnostics.has_errors(); });
  Diagnostics all = diagnostics;
  for (const Variant& variant : variants) {
    if (!variant.grid_point || !some_run || !variant.diagnostics.has_errors()) {
      all.merge(variant.diagnostics, variant.label);
      continue;
    }
    Diagnostics skipped;
    for (Diagnostic finding : variant.diagnostics.items()) {
      if (std::exchange(finding.severity, Severity::warning) != Severity::error) continue;
      finding.message.insert(0, "skipped: ");
      skipped.add(std::move(finding));
    }
    all.merge(skipped, variant.label);
  }
  for (Diagnostic& finding : all.items()) {
    if (variants.size() > 1 && finding.variants.size() == variants.size()) finding.variants.clear();
  }
  all.sort();
  return all;
}

Compilation compile(Source source, std::string_view selector, const Settings& settings, const PlanTaker& take) {
  Compilation unread{.file = source.name};
  auto document = yaml::parse(std::move(source), unread.diagnostics);
  if (!document) return unread;
  return compile_parsed(*std::move(document), true, selector, settings, std::move(unread.diagnostics), take);
}

Compilation compile(yaml::Document document, std::string_view selector, const Settings& settings) {
  return compile_parsed(std::move(document), false, selector, settings, {}, {});
}

}  // namespace srtctl::compile
