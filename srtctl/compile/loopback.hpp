#pragma once

#include "srtctl/plan/plan.hpp"

namespace srtctl::compile {

/// Tells each program to listen on its node's address alone, in place of all addresses. On a user's own machine, where
/// that is a loopback address, the job is then closed to the network.
void keep_on_loopback(plan::Plan& plan);

}  // namespace srtctl::compile
