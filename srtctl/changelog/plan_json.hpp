#pragma once

#include "srtctl/changelog/planning.hpp"

namespace srtctl::changelog {

/// Returns the JSON that `changelog plan` prints. `metadata` becomes its last member.
Json to_json(const PlannedRows& rows, const matrix::Matrix& matrix, Json metadata);

}  // namespace srtctl::changelog
