#include "srtctl/base/interrupts.hpp"

#include <pthread.h>

namespace srtctl {

Interrupts::Interrupts() {
  sigemptyset(&held_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    // The kernel queues a blocked signal even if it is ignored, so blocking an ignored signal would undo nohup.
    struct sigaction action{};
    ::sigaction(signal, nullptr, &action);
    if (signal != SIGHUP || action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
  }
  ::pthread_sigmask(SIG_BLOCK, &held_, &before_);
}

Interrupts::~Interrupts() { ::pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

bool Interrupts::wait(Seconds time) {
  const auto nanoseconds = std::chrono::duration_cast<std::chrono::nanoseconds>(time).count();
  const timespec limit{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  if (signal_ == 0) signal_ = std::max(::sigtimedwait(&held_, nullptr, &limit), 0);
  return signal_ != 0;
}

}  // namespace srtctl
