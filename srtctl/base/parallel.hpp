#pragma once

#include <cstddef>
#include <functional>

namespace srtctl {

/// The cores that this process may run on; 0 if the kernel does not say.
int usable_cores();

/// Calls `work(0)` to `work(count - 1)` on up to `threads` threads (0: one per usable core), and waits for them all.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work, std::size_t threads = 0);

}  // namespace srtctl
