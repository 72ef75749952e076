#pragma once

#include "tests/support/lab.hpp"

namespace srtctl::test {

/// Gives a recipe that runs in the lab without --simulate, and puts its weights, its image and its stand-ins in place.
std::string prepare_container_job(const Lab& lab);

}  // namespace srtctl::test
