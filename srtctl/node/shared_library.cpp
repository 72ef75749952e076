#include "srtctl/node/shared_library.hpp"

#include <dlfcn.h>

namespace srtctl::node {

Result<SharedLibrary> SharedLibrary::open(const Words& names) {
  std::string first_error;
  for (const std::string& name : names) {
    if (void* handle = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) return SharedLibrary(name, handle);
    if (first_error.empty()) first_error = ::dlerror();
  }
  return fail("{}", first_error);
}

void* SharedLibrary::find(const char* function) const { return ::dlsym(handle_, function); }

}  // namespace srtctl::node
