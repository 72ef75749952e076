#include "srtctl/net/curl_library.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <stdexcept>
#include <string>

namespace srtctl::net {
namespace {

CurlLibrary load_curl() {
#ifdef SRTCTL_LINK_CURL
#define SRTCTL_CURL_ADDRESS(name) &curl_##name,
#else
  void* library = ::dlopen("libcurl.so.4", RTLD_LAZY);
  if (!library) throw std::runtime_error(std::string("cannot load libcurl: ") + ::dlerror());
#define SRTCTL_CURL_ADDRESS(name) reinterpret_cast<decltype(&curl_##name)>(::dlsym(library, "curl_" #name)),
#endif
  const CurlLibrary functions{SRTCTL_CURL_FUNCTIONS(SRTCTL_CURL_ADDRESS)};
  functions.global_init(CURL_GLOBAL_DEFAULT);
  return functions;
}

}  // namespace

const CurlLibrary& curl() {
  static const CurlLibrary kLibrary = load_curl();
  return kLibrary;
}

void trust_system_authorities([[maybe_unused]] CURL* easy) {
  // A distribution's libcurl knows where the certificates are. Our static libcurl may run on Debian, Red Hat or SUSE.
#ifdef SRTCTL_LINK_CURL
  static const char* const kBundle = []() -> const char* {
    for (const char* path :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
      if (::access(path, R_OK) == 0) return path;
    }
    return nullptr;
  }();
  curl().easy_setopt(easy, CURLOPT_CAINFO, kBundle);
#endif
}

}  // namespace srtctl::net
