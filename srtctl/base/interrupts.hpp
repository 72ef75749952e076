#pragma once

#include <csignal>

#include "srtctl/base/clock.hpp"

namespace srtctl {

/// While an Interrupts object lives, it holds back SIGINT, SIGTERM and SIGHUP. A command without an event loop can then
/// choose the point at which it stops.
class Interrupts {
 public:
  Interrupts();
  ~Interrupts();
  Interrupts(const Interrupts&) = delete;

  /// Sleeps for `time`, or until one of the signals arrives. Returns true if a signal has arrived, now or earlier.
  bool wait(Seconds time = {});
  /// The exit status of a program that the signal ended.
  int exit_status() const { return 128 + signal_; }

 private:
  sigset_t held_;
  sigset_t before_;
  int signal_ = 0;
};

}  // namespace srtctl
