#pragma once

#include "srtctl/sweep/state.hpp"

namespace srtctl::sweep {

/// The plan of an item's next job: it measures only what is `missing`, and keeps off the `faulty_nodes`. A client that
/// cannot be told its points measures them all.
void prepare_attempt(plan::Plan& plan, const Item& item, const std::vector<Wanted>& missing, const Words& faulty_nodes);

}  // namespace srtctl::sweep
