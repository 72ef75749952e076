#pragma once

// process/ starts other programs, and keeps Boost.Process out of every other folder. A Child is a program that runs
// while the event loop goes on; launch/ starts srun and local steps in this way. run.hpp is for commands whose output
// the caller waits for, such as squeue, and git.hpp builds on that. proc.hpp looks at processes that this one
// need not have started.

#include <csignal>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "srtctl/base/event_loop.hpp"
#include "srtctl/base/files.hpp"
#include "srtctl/base/ordered_map.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::process {

struct Command {
  Words argv;                          // The program is looked up in the child's PATH.
  std::optional<TextMap> environment;  // The whole environment. If absent, the child inherits this process's.
  Path directory;                      // If empty, the child inherits the working directory.
  std::string input;                   // Standard input.
  int signal_if_orphaned = SIGKILL;    // The child gets this signal when the thread that started it dies.
};

struct Exit {
  int code = 0;    // As a shell reports it: 128 + N after signal N.
  int signal = 0;  // The signal that ended the process, or 0.

  bool ok() const { return code == 0; }
  /// "exited with status 3", "was killed by SIGKILL".
  std::string describe() const;
};

using BytesHandler = std::function<void(std::string_view)>;
/// Where a child's output stream goes: to this process's own stream, to the end of a file, or to a callback as it
/// arrives.
using Sink = std::variant<std::monostate, Path, BytesHandler>;

struct Streams {
  Sink out;
  Sink err;
};

/// Makes a handler that passes whole lines to `on_line`, without their line ends.
BytesHandler by_lines(BytesHandler on_line);

/// A running program in a process group of its own. The group is killed when the program ends, and when this object is
/// destroyed.
class Child {
 public:
  /// `on_exit` is called once, after the last output has been handed over. It may destroy the Child.
  static Result<std::unique_ptr<Child>> start(EventLoop& loop, const Command& command, Streams streams,
                                              std::function<void(Exit)> on_exit);
  ~Child();

  int pid() const;
  /// Signals the whole process group. Does nothing once the program has ended.
  void signal(int number);

 private:
  struct State;
  explicit Child(std::shared_ptr<State> state) : state_(std::move(state)) {}
  std::shared_ptr<State> state_;
};

/// Replaces this process by `command`, which keeps the terminal. Returns only if that fails.
Result<> become(const process::Command& command);

/// Where `name` is found in `search_path`, a list like PATH.
std::optional<Path> find_program(const std::string& name, std::string_view search_path);
std::optional<Path> find_program(const std::string& name);

}  // namespace srtctl::process
