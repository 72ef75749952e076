#pragma once

#include "srtctl/plan/plan.hpp"

namespace srtctl::compile {

/// Tells each program to listen only on its node's address, and not on all addresses. Under `srtctl run` that is a
/// loopback address, so the job is closed to the network.
void keep_on_loopback(plan::Plan& plan);

}  // namespace srtctl::compile
