#pragma once

#include <cstddef>

namespace srtctl {

/// Raises this process's limit on open descriptors as far as it may go, and returns the new limit.
std::size_t raise_descriptor_limit();

/// The bytes that this process may use: the host's memory, or its own limit if that is lower.
std::size_t memory_limit();

}  // namespace srtctl
