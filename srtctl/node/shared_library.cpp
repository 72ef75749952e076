#include "srtctl/node/shared_library.hpp"

#include <dlfcn.h>

namespace srtctl::node {

Result<SharedLibrary> SharedLibrary::open(const Words& names) {
  std::string first_error;
  for (const std::string& name : names) {
    if (void* handle = ::dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL)) return SharedLibrary(handle);
    if (first_error.empty()) first_error = ::dlerror();
  }
  return fail("{}", first_error);
}

SharedLibrary::Function SharedLibrary::function(const char* name) const { return {name, ::dlsym(handle_, name)}; }

}  // namespace srtctl::node
