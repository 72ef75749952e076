#pragma once

// Rules that span several keys. A rule runs only if the blocks that it looks at were read without errors.

#include "srtctl/recipe/recipe.hpp"

namespace srtctl::recipe {

/// Checks roles, engines, the frontend and services. Returns false if they are too broken to lay the job out.
bool check_topology(const Recipe& recipe, Diagnostics& diagnostics);

/// Checks all that check_topology() does not.
void check_settings(const Recipe& recipe, Diagnostics& diagnostics);

void check_services(const Recipe& recipe, Diagnostics& diagnostics);

/// For each of `keys` that the user wrote in `block`, warns that nothing reads the key in this recipe.
void warn_if_written(const Recipe& recipe, std::string_view block, Literals keys, std::string_view reason,
                     Diagnostics& diagnostics);

void check_pattern(const std::string& pattern, Span place, Diagnostics& diagnostics);

/// Checks the `benchmark` block, or the list of `benchmarks`. check_settings() calls this.
void check_benchmarks(const Recipe& recipe, Diagnostics& diagnostics);

}  // namespace srtctl::recipe
