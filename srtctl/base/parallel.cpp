#include "srtctl/base/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace srtctl {
namespace {

cpu_set_t allowed_cores() {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) CPU_ZERO(&cores);
  return cores;
}

/// Linux often queues a new thread behind its parent, though another core is idle, and short work is over by the time
/// it moves. Being barred from this core for a moment moves it at once.
void move_to_another_core(std::jthread& thread) {
  const cpu_set_t allowed = allowed_cores();
  cpu_set_t others = allowed;
  CPU_CLR(::sched_getcpu(), &others);
  ::pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  ::pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace

int usable_cores() {
  const cpu_set_t cores = allowed_cores();
  return CPU_COUNT(&cores);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threads) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t index = 0; (index = next++) < count;) work(index);
  };
  // Login nodes are large and shared, and beyond this the files cannot be read any faster.
  constexpr int kMostThreads = 16;
  if (threads == 0) threads = std::clamp(usable_cores(), 1, kMostThreads);
  std::vector<std::future<void>> outcomes;
  std::vector<std::jthread> others;
  for (std::size_t i = 1; i < std::min(count, threads); ++i) {
    std::promise<void> moved;
    // It waits, since its own threads would inherit the narrower set of cores.
    std::packaged_task<void()> task([&drain, has_moved = moved.get_future()] {
      has_moved.wait();
      drain();
    });
    outcomes.push_back(task.get_future());
    move_to_another_core(others.emplace_back(std::move(task)));
    moved.set_value();
  }
  drain();
  for (auto& outcome : outcomes) outcome.get();
}

}  // namespace srtctl
