#include "srtctl/inferencex/names.hpp"

#include "srtctl/base/sha256.hpp"

namespace srtctl::inferencex {

std::string capped_name(const std::string& name, std::size_t limit) {
  constexpr std::size_t kDigits = 20;
  if (name.size() <= limit) return name;
  const std::string digest = sha256(name).substr(0, std::min(kDigits, limit));
  return limit <= kDigits ? digest : name.substr(0, limit - kDigits - 1) + "-" + digest;
}

}  // namespace srtctl::inferencex
