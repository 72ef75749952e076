#pragma once

// Rules that span several keys. Each runs only if the blocks that it reads were read whole.

#include "srtctl/recipe/recipe.hpp"

namespace srtctl::recipe {

/// Roles, engines, the frontend and services. False if they are too broken to lay the job out.
bool check_topology(const Recipe& recipe, Diagnostics& diagnostics);

/// Everything else.
void check_settings(const Recipe& recipe, Diagnostics& diagnostics);

void check_services(const Recipe& recipe, Diagnostics& diagnostics);

/// Warns of a key that was written, if nothing reads it in this recipe.
void warn_if_written(const Recipe& recipe, std::string_view block, std::string_view key, std::string_view reason,
                     Diagnostics& diagnostics);

void check_pattern(const std::string& pattern, Span place, Diagnostics& diagnostics);

/// The `benchmark` block, or the list of `benchmarks`. check_settings() calls it.
void check_benchmarks(const Recipe& recipe, Diagnostics& diagnostics);

}  // namespace srtctl::recipe
