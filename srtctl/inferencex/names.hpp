#pragma once

#include <string>

namespace srtctl::inferencex {

/// Returns `name` if it has at most `limit` bytes. Otherwise returns its start and a digest of the whole name, in
/// `limit` bytes.
std::string capped_name(const std::string& name, std::size_t limit);

}  // namespace srtctl::inferencex
