#pragma once

#include <cstddef>

namespace srtctl {

/// Raises this process's limit on open descriptors as far as it may go, and gives the new limit.
std::size_t raise_descriptor_limit();

}  // namespace srtctl
