#pragma once

// These functions find the recipe that a row runs, and the variant of that recipe.

#include "srtctl/matrix/project.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// A row of this framework may name a file that is not an srt-slurm recipe.
constexpr std::string_view kLlmdFramework = "llmd-vllm";

struct RecipeReference {
  enum class State {
    unnamed,  // The row names no recipe.
    found,
    foreign,  // A file for another launcher.
    missing,
    external,  // The file is absent, but may be in a clone of srt-slurm that no recipe root names.
  };

  State state = State::unnamed;
  std::string written;
  Path file;  // Where the recipe is, or where the project would keep it.
  std::string selector;

  bool is_found() const { return state == State::found; }
};

/// Finds the recipe that the row's job runs. An eval-only row prefers its eval recipe.
RecipeReference find_recipe(const Project& project, const Row& row);

/// Returns the row as an eval-only job, or nothing if such a row is never chosen for an eval.
std::optional<Row> as_eval(const Row& row);

/// The row without the names of its recipes.
Row without_recipe_names(Row row);

/// Returns the one variant that the row selects or matches, as a recipe of its own. The recipe must have been found.
std::optional<yaml::Document> variant_for(const Project& project, const RecipeReference& reference, const Row& row,
                                          Diagnostics& diagnostics);

/// Reports an `srt-recipe` or `eval-srt-recipe` whose file or variant does not exist.
void check_named_recipes(const Project& project, const Row& row, Diagnostics& diagnostics);

}  // namespace srtctl::matrix
