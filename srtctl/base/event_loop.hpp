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

/// One thread's Asio loop. An object that waits on the loop must be destroyed before the loop. A destroyed object makes
/// no more callbacks.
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

  /// Each call of these functions replaces the timer's earlier wait.
  void after(Seconds delay, Callback callback);
  void at(Instant deadline, Callback callback);
  void cancel();

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// Some waits, such as an HTTP request, cannot be cancelled. An object that starts them keeps a Lifeline, and passes
/// its callbacks through guard().
class Lifeline {
 public:
  /// The returned callback does nothing once the Lifeline is destroyed, or cut() has been called.
  auto guard(auto callback) const {
    return [alive = std::weak_ptr(token_), callback = std::move(callback)](const auto&... arguments) {
      if (!alive.expired()) callback(arguments...);
    };
  }
  void cut() { token_ = std::make_shared<bool>(); }

 private:
  std::shared_ptr<bool> token_ = std::make_shared<bool>();
};

/// While a SignalWatch lives, it calls back each time that one of `signals` arrives.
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
