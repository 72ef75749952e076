#pragma once

#include <functional>
#include <initializer_list>
#include <memory>

#include "srtctl/base/clock.hpp"

namespace boost::asio {
class io_context;
}

namespace srtctl {

using Callback = std::function<void()>;

/// One thread's Asio loop. Whatever waits on it must be destroyed before it; once destroyed, it calls back no more.
class EventLoop {
 public:
  EventLoop();
  ~EventLoop();

  /// Runs until stop() is called or nothing is left to wait for.
  void run();
  void stop();
  /// Calls `callback` on the loop's thread. The only member that other threads may use.
  void post(Callback callback);

  boost::asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<boost::asio::io_context> context_;
};

class Timer {
 public:
  explicit Timer(EventLoop& loop);
  ~Timer();
  Timer(const Timer&) = delete;

  /// Each of these replaces an earlier wait.
  void after(Seconds delay, Callback callback);
  void at(Instant deadline, Callback callback);
  void cancel();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Calls back for each of `signals` that arrives while it lives.
class SignalWatch {
 public:
  SignalWatch(EventLoop& loop, std::initializer_list<int> signals, std::function<void(int)> on_signal);
  ~SignalWatch();
  SignalWatch(const SignalWatch&) = delete;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace srtctl
