#pragma once

#include "srtctl/ci/sides.hpp"
#include "srtctl/ci/used_files.hpp"
#include "srtctl/matrix/recipe_lookup.hpp"

namespace srtctl::ci {

/// What a row runs on one side of a change.
struct RowLaunch {
  const Side* side = nullptr;
  matrix::Row row;
  matrix::RecipeReference reference;
  std::optional<plan::Plan> plan;
  Json recipe;  // Stands in for a plan that cannot be made.
  UsedFiles files;
  Diagnostics findings;
};

RowLaunch launch_of(const Side& side, matrix::Row row);

/// Such as "decode: --max-running-requests 1024 -> 2048". None if the same would run.
Words launch_changes(const RowLaunch& before, const RowLaunch& after);

}  // namespace srtctl::ci
