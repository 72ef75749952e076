#include "srtctl/base/event_loop.hpp"

#include <utility>  // Boost 1.81's Asio uses std::exchange without including it.

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

namespace srtctl {

EventLoop::EventLoop() : context_(std::make_unique<boost::asio::io_context>(1)) {}
EventLoop::~EventLoop() = default;

void EventLoop::run() {
  context_->restart();
  context_->run();
}

void EventLoop::stop() { context_->stop(); }
void EventLoop::post(Callback callback) { boost::asio::post(*context_, std::move(callback)); }

struct Timer::State {
  boost::asio::steady_timer timer;
  // Asio cannot cancel a wait that has already expired, so each wait checks that it is still the current one.
  std::uint64_t generation = 0;
};

Timer::Timer(EventLoop& loop) : state_(std::make_shared<State>(State{boost::asio::steady_timer(loop.context())})) {}
Timer::~Timer() { cancel(); }

void Timer::after(Seconds delay, Callback callback) {
  constexpr Seconds kLongest = std::chrono::years(10);  // A longer delay would overflow the clock.
  at(now() + std::chrono::duration_cast<Instant::duration>(std::min(delay, kLongest)), std::move(callback));
}

void Timer::at(Instant deadline, Callback callback) {
  state_->timer.expires_at(deadline);
  state_->timer.async_wait([state = state_, generation = ++state_->generation,
                            callback = std::move(callback)](const boost::system::error_code&) {
    if (state->generation == generation) callback();
  });
}

void Timer::cancel() {
  ++state_->generation;
  state_->timer.cancel();
}

struct SignalWatch::State : std::enable_shared_from_this<State> {
  State(EventLoop& loop, std::function<void(int)> callback) : set(loop.context()), on_signal(std::move(callback)) {}

  void wait() {
    set.async_wait([self = shared_from_this()](const boost::system::error_code& error, int signal) {
      if (error || !self->watching) return;
      self->wait();
      self->on_signal(signal);
    });
  }

  boost::asio::signal_set set;
  std::function<void(int)> on_signal;
  bool watching = true;
};

SignalWatch::SignalWatch(EventLoop& loop, std::initializer_list<int> signals, std::function<void(int)> on_signal)
    : state_(std::make_shared<State>(loop, std::move(on_signal))) {
  for (const int signal : signals) state_->set.add(signal);
  state_->wait();
}

SignalWatch::~SignalWatch() {
  boost::system::error_code ignored;
  state_->watching = false;
  state_->set.cancel(ignored);
  state_->set.clear(ignored);
}

}  // namespace srtctl
