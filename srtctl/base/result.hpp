#pragma once

// base/ holds what every other folder needs and what knows nothing of recipes or Slurm: errors, diagnostics, files,
// JSON, text, logging and the event loop. This header defines how srtctl reports a failure. A function that can fail
// returns a Result, whose Error is already worded for the user. Callers pass the Error up, and cli/ prints it.

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <utility>

namespace srtctl {

/// A failure, worded for the user. A fault at a position in a file is a Diagnostic instead.
struct Error {
  std::string message;
  std::string help;    // What to do about it, or empty.
  bool usage = false;  // The command line is at fault, so the exit status is 2 and not 1.
};

template <class T = void>
using Result = tl::expected<T, Error>;

/// Converts to any failed Result: `return fail("no {}", name).help("...");`
struct [[nodiscard]] Failure {
  Error error;

  Failure help(std::string text) && {
    error.help = std::move(text);
    return std::move(*this);
  }
  Failure as_usage() && {
    error.usage = true;
    return std::move(*this);
  }
  template <class T>
  operator Result<T>() && {
    return tl::unexpected<Error>(std::move(error));
  }
};

template <class... Args>
Failure fail(fmt::format_string<Args...> format, Args&&... args) {
  return {{.message = fmt::format(format, std::forward<Args>(args)...)}};
}

inline Failure fail(Error error) { return {std::move(error)}; }

/// "cannot ACTION SUBJECT: " followed by the text of errno.
Failure fail_errno(std::string_view action, std::string_view subject);

namespace detail {
template <class T>
T take_value(Result<T>&& result) {
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}
}  // namespace detail

}  // namespace srtctl

/// Yields the value of a Result. If the Result holds an error, the enclosing function returns that error.
#define TRY(...) SRTCTL_TRY_AS(SRTCTL_JOIN(tried_, __COUNTER__), __VA_ARGS__)
#define SRTCTL_TRY_AS(name, ...)                                       \
  ({                                                                   \
    auto name = (__VA_ARGS__);                                         \
    if (!name) return ::tl::unexpected<::srtctl::Error>(name.error()); \
    ::srtctl::detail::take_value(std::move(name));                     \
  })
#define SRTCTL_JOIN(a, b) SRTCTL_JOIN_EXPANDED(a, b)
#define SRTCTL_JOIN_EXPANDED(a, b) a##b
