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
  Json recipe;  // It is compared if the recipe does not compile.
  UsedFiles files;
  Diagnostics findings;
};

RowLaunch launch_of(const Side& side, matrix::Row row);

/// Returns lines such as "decode: --max-running-requests 1024 -> 2048". There are none if both sides would run the
/// same.
Words launch_changes(const RowLaunch& before, const RowLaunch& after);

}  // namespace srtctl::ci
