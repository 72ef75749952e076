#pragma once

#include <string>
#include <string_view>

#include "srtctl/base/result.hpp"

namespace srtctl::net {

struct Url {
  std::string scheme;
  std::string host;
  std::string port;
  std::string path;
};

/// The scheme and the port may be left out.
Result<Url> parse_url(std::string_view text);

}  // namespace srtctl::net
