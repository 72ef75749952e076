#include "srtctl/base/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace srtctl {
namespace {

std::size_t usable_cores() {
  // Login nodes are large and shared, and beyond this the files cannot be read any faster.
  constexpr int kMostThreads = 16;
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? std::min(CPU_COUNT(&cores), kMostThreads) : kMostThreads;
}

}  // namespace

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threads) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = 0; (index = next++) < count;) work(index);
  };
  threads = std::min(count, threads == 0 ? usable_cores() : threads);
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < threads; ++i) others.push_back(std::async(std::launch::async, drain));
  drain();
  for (auto& other : others) other.get();
}

}  // namespace srtctl
