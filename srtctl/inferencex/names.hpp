#pragma once

#include <string>

namespace srtctl::inferencex {

/// `name` if it has at most `limit` bytes. Otherwise its start and a digest of the whole, in that many.
std::string capped_name(const std::string& name, std::size_t limit);

}  // namespace srtctl::inferencex
