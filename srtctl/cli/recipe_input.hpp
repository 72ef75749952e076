#pragma once

// What the commands that take recipes share: their options, and the functions that compile the recipes.

#include <map>
#include <mutex>

#include "srtctl/cli/command.hpp"
#include "srtctl/compile/compile.hpp"

namespace srtctl::cli {

constexpr Option kRecipeOption =
    repeated_option("-f,--file", "RECIPE", "FILE, FILE:SELECTOR, a folder, or - for standard input");
constexpr Option kClusterOption{
    .names = "--cluster",
    .value = "FILE",
    .help = "The cluster file. The default is $SRTSLURM_CONFIG, or else the nearest srtslurm.yaml"};
constexpr Option kOutputOption{.names = "-o,--output", .value = "DIR", .help = "The folder of the job directories"};
constexpr Option kYesOption{.names = "-y,--yes", .help = "Submit several jobs without asking"};
/// `--set` and `--unset`.
std::vector<Option> edit_options();
/// `-f`, `-o`, `--cluster`, the edits, `--setup-script` and `--serve-only`, followed by a command's own.
std::vector<Option> recipe_options(const std::vector<Option>& own, const Option& file = required(kRecipeOption));

/// Reads the cluster file that `--cluster` names, or else the one that is found. Without a file, returns the defaults.
cluster::Cluster read_named_cluster(const Arguments& arguments, Diagnostics& diagnostics);
/// Like read_named_cluster(), and also prints the findings.
Result<cluster::Cluster> load_cluster(const Arguments& arguments);

/// Builds the compiler's settings from the given options and from this process's environment.
Result<compile::Settings> read_settings(const Arguments& arguments, cluster::Cluster cluster);

/// A recipe as the command line names it.
struct RecipeName {
  Path file;  // "-" is standard input.
  std::string selector;
};

RecipeName split_selector(const std::string& argument);

/// The recipes that `FILE`, `FILE:SELECTOR`, `FOLDER` or `-` stand for.
Result<std::vector<RecipeName>> find_recipes(const Words& arguments);
std::optional<Source> read_recipe_source(const Path& file, Diagnostics& diagnostics);
/// Compiles the recipes in parallel.
std::vector<compile::Compilation> compile_all(const std::vector<RecipeName>& recipes, const compile::Settings& settings,
                                              const compile::PlanTaker& take = {});

struct RecipeUse {
  bool launching = false;        // The jobs are about to start.
  bool simulated = false;        // Simulated jobs mount nothing, so an unset variable in a path stays a warning.
  bool is_local = false;         // The jobs run on this machine, without containers.
  compile::PlanTaker take_plan;  // If set, it is called with each plan, on several threads, and no plan is kept.
};

struct CompiledRecipes {
  compile::Settings settings;
  std::vector<compile::Compilation> files;
  bool has_errors = false;  // A skipped combination of a grid is not an error.
};

/// Compiles the recipes that the options name, and prints the findings on standard error. With `launching`, any error
/// makes it fail, and the recipes' YAML texts are kept.
Result<CompiledRecipes> compile_recipes(const Arguments& arguments, const RecipeUse& use = {});

/// Holds what a PlanTaker has made of each variant, until the variants can be gone through in their order.
template <class Product>
class VariantProducts {
 public:
  void put(const compile::Compilation& file, const compile::Variant& variant, Product product) {
    const std::lock_guard lock(mutex_);
    products_.emplace(std::pair(file.file, variant.label), std::move(product));
  }
  /// Nothing for a variant that had no plan.
  std::optional<Product> take(const compile::Compilation& file, const compile::Variant& variant) {
    auto entry = products_.extract({file.file, variant.label});
    return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, std::string>, Product> products_;
};

void print_findings(const Diagnostics& diagnostics);

}  // namespace srtctl::cli
