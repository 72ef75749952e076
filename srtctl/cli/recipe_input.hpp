#pragma once

// What the commands that take recipes share: their options, and the way from those to compiled variants.

#include "srtctl/cli/command.hpp"
#include "srtctl/compile/each_variant.hpp"

namespace srtctl::cli {

Option cluster_option();
/// `--set` and `--unset`.
std::vector<Option> edit_options();
/// `-f`, `-o`, `--cluster`, the edits, `--setup-script` and `--serve-only`, followed by a command's own.
std::vector<Option> recipe_options(const std::vector<Option>& own = {});

/// The cluster file that `--cluster` names or that is found; a default one if there is none.
cluster::Cluster read_named_cluster(const Arguments& arguments, Diagnostics& diagnostics);
/// The same, with its findings printed.
Result<cluster::Cluster> load_cluster(const Arguments& arguments);

/// Settings from whichever of those options were given, and from this process's environment.
Result<compile::Settings> read_settings(const Arguments& arguments, cluster::Cluster cluster);

/// A recipe as the command line names it.
struct RecipeName {
  Path file;  // "-" is standard input.
  std::string selector;
};

/// The recipes that `FILE`, `FILE:SELECTOR`, `FOLDER` or `-` stand for.
Result<std::vector<RecipeName>> find_recipes(const Words& arguments);
std::optional<Source> read_recipe_source(const Path& file, Diagnostics& diagnostics);
/// In parallel.
std::vector<compile::Compilation> compile_all(const std::vector<RecipeName>& recipes, const compile::Settings& settings,
                                              const compile::PlanTaker& take = {});

struct RecipeUse {
  bool launching = false;        // The jobs are about to start.
  bool simulated = false;        // They will mount nothing, so an unset variable in a path stays a warning.
  bool is_local = false;         // They run on this machine, without containers.
  Path default_output_root;      // Without `-o`, in place of the cluster's.
  compile::PlanTaker take_plan;  // If set, it gets the plans, on several threads, and none is kept.
};

struct CompiledRecipes {
  compile::Settings settings;
  std::vector<compile::Compilation> files;
  bool has_errors = false;  // A skipped point of a grid is none.

  struct Job {
    const compile::Compilation& file;
    const compile::Variant& variant;
  };
  /// The variants that have a plan.
  std::vector<Job> jobs() const;
};

/// Compiles what `recipe_options` name, and prints the findings on standard error. With `launching`, any error fails
/// it, and the YAML texts are kept.
Result<CompiledRecipes> compile_recipes(const Arguments& arguments, const RecipeUse& use = {});

void print_findings(const Diagnostics& diagnostics);

}  // namespace srtctl::cli
