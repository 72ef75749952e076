#include "srtctl/base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace srtctl {

int usable_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 0;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threads) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = 0; (index = next++) < count;) work(index);
  };
  // Login nodes are large and shared, and more threads than this do not read the files any faster.
  constexpr int kMostThreads = 16;
  if (threads == 0) threads = std::clamp(usable_cores(), 1, kMostThreads);
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < std::min(count, threads); ++i) others.push_back(std::async(std::launch::async, drain));
  drain();
  for (auto& other : others) other.get();
}

}  // namespace srtctl
