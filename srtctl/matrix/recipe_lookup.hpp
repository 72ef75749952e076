#pragma once

// From a row to the recipe, and the variant of it, that the row stands for.

#include "srtctl/matrix/project.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// Its rows may name a file that is no srt-slurm recipe.
constexpr std::string_view kLlmdFramework = "llmd-vllm";

struct RecipeReference {
  enum class State {
    unnamed,  // The row names no recipe.
    found,
    foreign,  // A file for another launcher.
    missing,
    external,  // Not here, but it may be in a clone of srt-slurm that no recipe root names.
  };

  State state = State::unnamed;
  std::string written;
  Path file;  // Where it is, or where the project would have it.
  std::string selector;

  bool is_found() const { return state == State::found; }
};

/// The recipe that the row's job runs: for an eval-only row, its eval recipe if it has one.
RecipeReference find_recipe(const Project& project, const Row& row);

/// The eval-only job of a row. Nothing for a row that is never chosen for an eval.
std::optional<Row> as_eval(const Row& row);

/// The row without the names of its recipes.
Row without_recipe_names(Row row);

/// The one variant of a found recipe that the row selects or matches, as a recipe of its own.
std::optional<yaml::Document> variant_for(const Project& project, const RecipeReference& reference, const Row& row,
                                          Diagnostics& diagnostics);

/// Reports an `srt-recipe` or `eval-srt-recipe` whose file or variant does not exist.
void check_named_recipes(const Project& project, const Row& row, Diagnostics& diagnostics);

}  // namespace srtctl::matrix
