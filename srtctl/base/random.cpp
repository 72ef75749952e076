#include "srtctl/base/random.hpp"

#include <sys/random.h>

#include <system_error>

namespace srtctl {

std::string random_hex(std::size_t digits) {
  std::string text(digits, '\0');
  if (::getentropy(text.data(), text.size()) != 0)
    throw std::system_error(errno, std::generic_category(), "getentropy");
  for (char& c : text) c = "0123456789abcdef"[c & 0xF];
  return text;
}

}  // namespace srtctl
