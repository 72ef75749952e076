#pragma once

#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// Adapts `plan` for an item's next job, which measures only what is `missing` and avoids the `faulty_nodes`. If a
/// client cannot be told which points to measure, it measures them all.
void prepare_attempt(plan::Plan& plan, const Item& item, const std::vector<Wanted>& missing, const Words& faulty_nodes);

}  // namespace srtctl::sweep
