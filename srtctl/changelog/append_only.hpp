#pragma once

// Entries with `append-only: true` add points to published curves, so nothing else may have changed.

#include <map>
#include <set>

#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::changelog {

/// The scenarios that are selected for each config key.
using Scope = std::map<std::string, std::set<std::string_view>>;

Result<> check_append_only_scope(const matrix::Matrix& base, const matrix::Matrix& head, const Scope& scope);

/// Returns the rows of `head`, with only the points that `base` lacks.
Result<matrix::Rows> appended_points(const matrix::Rows& base, matrix::Rows head);

}  // namespace srtctl::changelog
