#pragma once

// Zstandard compression, for texts that are stored by the thousand. A plan shrinks to about a tenth of its size.

#include <string>
#include <string_view>

#include "srtctl/base/result.hpp"

namespace srtctl {

std::string compressed(std::string_view bytes);
/// Fails if `bytes` is not a whole result of compressed().
Result<std::string> decompressed(std::string_view bytes);

}  // namespace srtctl
