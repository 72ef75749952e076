#include "srtctl/net/url.hpp"

#include <memory>

#include "srtctl/base/text.hpp"
#include "srtctl/net/curl_library.hpp"

namespace srtctl::net {

Result<Url> parse_url(std::string_view text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl().url(), curl().url_cleanup);
  if (curl().url_set(url.get(), CURLUPART_URL, std::string(text).c_str(), CURLU_GUESS_SCHEME) != CURLUE_OK) {
    return fail("`{}` is not a URL", printable(text)).help("give one such as http://localhost:8000");
  }
  const auto part = [&](CURLUPart which) {
    char* value = nullptr;
    curl().url_get(url.get(), which, &value, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, decltype(&curl_free)> owned(value, curl().free);
    return std::string(value ? value : "");
  };
  return Url{part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT), part(CURLUPART_PATH)};
}

}  // namespace srtctl::net
