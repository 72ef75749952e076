#pragma once

#include "srtctl/base/result.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::node {

/// A driver's C library, which is loaded at run time so that the build does not need it. It is never unloaded, because
/// such libraries run threads of their own.
class SharedLibrary {
 public:
  /// Opens the first of `names` that can be loaded.
  static Result<SharedLibrary> open(const Words& names);

  /// A function that returns a status, 0 for success.
  struct Function {
    const char* name;
    void* entry;

    /// The arguments must have exactly the types of the C function's parameters.
    template <class... Args>
    Result<> call(Args... args) const {
      if (entry == nullptr) return fail("the installed library has no {}", name);
      const int status = reinterpret_cast<int (*)(Args...)>(entry)(args...);
      if (status != 0) return fail("{} failed with status {}", name, status);
      return {};
    }
  };

  Function function(const char* name) const;

  template <class... Args>
  Result<> call(const char* name, Args... args) const {
    return function(name).call(args...);
  }

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace srtctl::node
