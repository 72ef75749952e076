#include "srtctl/rows/cross_check.hpp"

#include <set>

#include "srtctl/compile/layout.hpp"
#include "srtctl/matrix/binding.hpp"

namespace srtctl::rows {
namespace {

std::string comparable_image(std::string_view image) {
  constexpr std::string_view kDefaultRegistry = "docker.io/";
  const std::string name = replace_all(image, "#", "/");
  return name.starts_with(kDefaultRegistry) ? name.substr(kDefaultRegistry.size()) : name;
}

struct CrossCheck {
  const matrix::Row& row;
  const recipe::Recipe& recipe;
  Diagnostics& findings;

  template <class RowValue, class RecipeValue>
  void differs(std::string_view name, std::string_view what, const RowValue& in_row, const RecipeValue& in_recipe,
               std::string_view recipe_path) const {
    const Span written = recipe.at(recipe_path);
    findings
        .warning(row.place ? row.place : written, name, "`{}`: {} is {} in the row, but {} in its recipe", row.name(),
                 what, in_row, in_recipe)
        .also(written, "this is what runs");
  }

  void concurrencies(bool is_whole_item) const {
    const matrix::Concurrencies given = row.concurrencies();
    const std::set<std::int64_t> wanted(given.begin(), given.end());
    const recipe::Benchmark& first = recipe.benchmarks.front();
    const std::set<std::int64_t> run(first.concurrencies.values.begin(), first.concurrencies.values.end());
    if (run.empty() || (is_whole_item && row.is_multinode() ? wanted == run : std::ranges::includes(run, wanted)))
      return;
    differs("row-concurrency", "the concurrency", join_numbers(wanted, ", "), join_numbers(run, ", "),
            first.path("concurrencies"));
  }

  void lengths() const {
    const recipe::Benchmark& first = recipe.benchmarks.front();
    for (const auto& [name, length] : {std::pair{"isl", first.isl}, {"osl", first.osl}}) {
      if (length && row.fields[name].integer() != *length)
        differs("row-lengths", name, matrix::plain_text(row.fields[name]), *length, first.path(name));
    }
  }

  /// The engine's TP flag is never compared, because many rows write TP x DP as `tp`.
  void role(std::string_view name, const Json& worker, const recipe::Role& given) const {
    const std::int64_t gpus = std::int64_t{given.workers} * compile::gpus_per_worker(recipe, given);
    const std::int64_t workers = worker["num-worker"].integer().value_or(1);
    if (matrix::gpus_of_role(worker) != gpus) {
      differs("row-gpus", fmt::format("the number of {} GPUs", name), matrix::gpus_of_role(worker), gpus,
              given.path("gpus"));
    } else if (workers != given.workers) {
      differs("row-workers", fmt::format("the number of {} workers", name), workers, given.workers,
              given.path("workers"));
    }
  }

  void topology() const {
    const recipe::Roles& roles = recipe.roles;
    if (!row.is_multinode()) return role("agg", row.fields, roles.agg);
    role("prefill", row["prefill"], roles.disaggregated() ? roles.prefill : roles.agg);
    role("decode", row["decode"], roles.decode);
    if (row.is_on("disagg") != roles.disaggregated())
      differs("row-disagg", "`disagg`", row.is_on("disagg"), roles.disaggregated(), "roles");
  }

  void acceptance() const {
    if (is_one_of(row["spec-decoding"].text(), {"", "none"})) return;
    findings
        .warning(row.place ? row.place : recipe.at("name"), "row-acceptance",
                 "`{}` speculates with real acceptance, but InferenceX's agentic figures are at a fixed length",
                 row.name())
        .help("to compare with those results, fix the length; see inferencex.md in the manual");
  }

  void image() const {
    const std::string& container = recipe.model.container;
    // An alias or a file name does not reveal which image it is, so it is not compared.
    if (matrix::is_image_alias(container) || container.find_first_of("/.$") == 0) return;
    if (comparable_image(container) != comparable_image(row["image"].text()))
      differs("row-image", "the image", row["image"].text(), container, "model.container");
  }
};

}  // namespace

void cross_check(const matrix::Row& row, const RowRecipe& recipe, bool is_whole_item, bool has_fixed_acceptance,
                 Diagnostics& findings) {
  Diagnostics reported_by_the_compiler;
  const recipe::Recipe read =
      recipe::read_recipe(recipe.bound->root, recipe.settings.cluster, reported_by_the_compiler);
  const CrossCheck check{row, read, findings};
  if (!row.is_agentic() && !row.is_on("eval-only") && read.has_intact_benchmarks()) {
    check.concurrencies(is_whole_item);
    check.lengths();
  }
  if (row.is_agentic() && !row.is_on("eval-only") && !has_fixed_acceptance) check.acceptance();
  if (read.is_intact({"roles", "resources"})) check.topology();
  if (!read.model.container.empty()) check.image();
}

}  // namespace srtctl::rows
