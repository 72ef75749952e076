#pragma once

#include <csignal>

#include "srtctl/base/clock.hpp"

namespace srtctl {

/// Holds back SIGINT, SIGTERM and SIGHUP while it lives, so that a command without an event loop ends where it chooses.
class Interrupts {
 public:
  Interrupts();
  ~Interrupts();
  Interrupts(const Interrupts&) = delete;

  /// Sleeps for `time`, or until one of them has come. True if one has, now or earlier.
  bool wait(Seconds time = {});
  /// The status of a program that ends because of it.
  int exit_status() const { return 128 + signal_; }

 private:
  sigset_t held_;
  sigset_t before_;
  int signal_ = 0;
};

}  // namespace srtctl
