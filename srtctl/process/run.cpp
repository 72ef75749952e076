#include "srtctl/process/run.hpp"

#include <csignal>

namespace srtctl::process {

Capture::Capture(EventLoop& loop, const Command& command, Seconds time_limit,
                 std::function<void(Result<Output>)> on_done)
    : deadline_(loop) {
  const auto into = [](std::string& text) { return [&text](std::string_view bytes) { text += bytes; }; };
  auto child = Child::start(loop, command, {into(output_.out), into(output_.err)}, [this, on_done](Exit exit) {
    deadline_.cancel();
    output_.exit = exit;
    on_done(std::move(output_));
  });
  if (!child) {
    deadline_.after({}, [on_done = std::move(on_done), error = child.error()] { on_done(fail(error)); });
    return;
  }
  child_ = std::move(*child);
  deadline_.after(time_limit, [this] {
    output_.timed_out = true;
    child_->signal(SIGKILL);
  });
}

Result<Output> run(const Command& command, Seconds time_limit) {
  EventLoop loop;
  Result<Output> result;
  const Capture capture(loop, command, time_limit, [&](Result<Output> output) { result = std::move(output); });
  loop.run();
  return result;
}

Result<std::string> output_of(const Command& command, Seconds time_limit) {
  Output output = TRY(run(command, time_limit));
  if (output.exit.ok()) return std::move(output.out);
  if (output.timed_out) return fail("{} did not answer within {}", command.argv[0], format_duration(time_limit));
  return fail("{} {}: {}", command.argv[0], output.exit.describe(), trim(output.err));
}

}  // namespace srtctl::process
