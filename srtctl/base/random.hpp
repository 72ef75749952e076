#pragma once

#include <cstddef>
#include <string>

namespace srtctl {

/// Hex digits from the kernel's generator, for names that must not collide.
std::string random_hex(std::size_t digits);

}  // namespace srtctl
