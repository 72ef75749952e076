#pragma once

#include "srtctl/changelog/planning.hpp"

namespace srtctl::changelog {

/// What `changelog plan` prints. `metadata` is its last member.
Json to_json(const PlannedRows& rows, const matrix::Matrix& matrix, Json metadata);

}  // namespace srtctl::changelog
