#include "srtctl/base/result.hpp"

#include <cerrno>
#include <system_error>

namespace srtctl {

Failure fail_errno(std::string_view action, std::string_view subject) {
  const int code = errno;
  return fail("cannot {} {}: {}", action, subject, std::generic_category().message(code));
}

}  // namespace srtctl
