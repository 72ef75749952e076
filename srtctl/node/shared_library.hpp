#pragma once

#include "srtctl/base/result.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::node {

/// A driver's C library, loaded at run time so that building needs none. It stays loaded, since such libraries keep
/// threads of their own.
class SharedLibrary {
 public:
  /// The first of `names` that loads.
  static Result<SharedLibrary> open(const Words& names);

  /// A function that gives a status, 0 for success.
  struct Function {
    const char* name;
    void* entry;

    /// The arguments must have exactly the types of its parameters.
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
