#include "srtctl/base/limits.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace srtctl {

std::size_t raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

std::size_t memory_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_AS, &limit);
  return std::min<std::size_t>(limit.rlim_cur, ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
}

}  // namespace srtctl
