#pragma once

// libcurl's functions. A shared libcurl is loaded at first use, because the program also runs inside users' container
// images, which may lack it. The commands that run there must start without it.

#include <curl/curl.h>

namespace srtctl::net {

// clang-format off
#define SRTCTL_CURL_FUNCTIONS(X)                                                                                   \
  X(global_init) X(free) X(slist_append) X(slist_free_all) X(url) X(url_cleanup) X(url_get) X(url_set)             \
  X(easy_init) X(easy_cleanup) X(easy_reset) X(easy_setopt) X(easy_getinfo) X(easy_strerror)                       \
  X(multi_init) X(multi_cleanup) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle) X(multi_socket_action) \
  X(multi_info_read)
// clang-format on

struct CurlLibrary {
#define SRTCTL_CURL_MEMBER(name) decltype(&curl_##name) name;
  SRTCTL_CURL_FUNCTIONS(SRTCTL_CURL_MEMBER)
#undef SRTCTL_CURL_MEMBER
};

/// Returns libcurl's functions, with the library initialised. Throws if the library is not installed.
const CurlLibrary& curl();

/// Makes `easy` trust this machine's certificate authorities.
void trust_system_authorities(CURL* easy);

}  // namespace srtctl::net
