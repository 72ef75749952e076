#pragma once

#include "srtctl/matrix/matrix.hpp"
#include "srtctl/matrix/selection.hpp"

namespace srtctl::matrix {

/// Expands `entries` into rows, with no eval marked. An item that cannot be expanded is reported.
Rows expand(const Matrix& matrix, const Entries& entries, const Selection& selection, Diagnostics& diagnostics);

}  // namespace srtctl::matrix
