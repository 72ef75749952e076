#pragma once

#include <string>

#include "srtctl/net/http_stream.hpp"

namespace srtctl::bench {

/// An OpenAI-style server.
struct Server {
  net::Endpoint endpoint;
  std::string host;  // For the `Host` header.
  std::string completions_path;
  std::string api_key;
};

/// The first address of `url`'s host that accepts a connection. The URL may end in `/v1` or `/v1/completions`.
Result<Server> find_server(std::string_view url, std::string_view api_key);

}  // namespace srtctl::bench
