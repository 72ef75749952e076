#include "srtctl/bench/server.hpp"

#include <netdb.h>

#include "srtctl/net/http_client.hpp"
#include "srtctl/net/tcp.hpp"

namespace srtctl::bench {
namespace {

constexpr Seconds kConnectTimeout{10};

std::string without_brackets(const std::string& host) {
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

Result<Words> addresses_of(const std::string& host) {
  if (host.starts_with('[')) return Words{without_brackets(host)};
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = ::getaddrinfo(host.c_str(), nullptr, &hints, &found)) {
    return fail("cannot find the host {}: {}", host, ::gai_strerror(error));
  }
  Words addresses;
  for (const addrinfo* entry = found; entry; entry = entry->ai_next) {
    char text[NI_MAXHOST] = "";
    ::getnameinfo(entry->ai_addr, entry->ai_addrlen, text, sizeof text, nullptr, 0, NI_NUMERICHOST);
    addresses.emplace_back(text);
  }
  ::freeaddrinfo(found);
  return addresses;
}

bool accepts_connections(const net::Endpoint& endpoint) {
  EventLoop loop;
  bool accepted = false;
  net::try_connect(loop, endpoint.address, endpoint.port, kConnectTimeout,
                   [&](net::Connection result) { accepted = result == net::Connection::accepted; });
  loop.run();
  return accepted;
}

std::string completions_path_under(std::string_view base) {
  for (const std::string_view end : {"/", "/completions", "/v1"}) {
    if (base.ends_with(end)) base.remove_suffix(end.size());
  }
  return fmt::format("{}/v1/completions", base);
}

}  // namespace

Result<Server> find_server(std::string_view url, std::string_view api_key) {
  const net::Url parts = TRY(net::parse_url(url));
  if (!is_one_of(parts.scheme, {"http", "https"}))
    return fail("the client speaks HTTP and HTTPS, not {}", parts.scheme);
  const auto tls = parts.scheme == "https" ? net::tls_for(without_brackets(parts.host)) : nullptr;
  api_key = trim(api_key);
  if (api_key != printable(api_key)) return fail("the API key holds a control character");
  for (const std::string& address : TRY(addresses_of(parts.host))) {
    const net::Endpoint endpoint{address, static_cast<int>(parse_integer(parts.port).value_or(0)), tls};
    if (!accepts_connections(endpoint)) continue;
    return Server{endpoint, parts.host + ":" + parts.port, completions_path_under(parts.path), std::string(api_key)};
  }
  return fail("nothing accepts connections at {}:{}", parts.host, parts.port).help("is the server running?");
}

}  // namespace srtctl::bench
