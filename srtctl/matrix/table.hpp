#pragma once

#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// Describes a row's workers, as in "tp4" or "1P tp4 + 2D tp8 ep8 dpa".
std::string describe_topology(const Row& row);

/// Sums up rows, as in "12 jobs, 96 GPUs in all, at most 16 in one".
std::string describe_size(const Rows& rows);

/// Formats a table with a line for each row, followed by their sum.
std::string rows_table(const Rows& rows);

}  // namespace srtctl::matrix
