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

  /// Calls a function that gives a status, 0 for success. The arguments must have exactly its parameters' types.
  template <class... Args>
  Result<> call(const char* function, Args... args) const {
    const auto entry = reinterpret_cast<int (*)(Args...)>(find(function));
    if (entry == nullptr) return fail("{} has no {}", name_, function);
    if (const int status = entry(args...); status != 0) return fail("{} failed with status {}", function, status);
    return {};
  }

  /// Null if there is none.
  void* find(const char* function) const;

 private:
  SharedLibrary(std::string name, void* handle) : name_(std::move(name)), handle_(handle) {}

  std::string name_;
  void* handle_;
};

}  // namespace srtctl::node
