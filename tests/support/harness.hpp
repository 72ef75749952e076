#pragma once

// What tests need in order to use the real program as a user does.

#include <gmock/gmock.h>

#include <functional>

#include "srtctl/base/json.hpp"
#include "srtctl/process/run.hpp"

namespace srtctl {

inline void PrintTo(const Json& value, std::ostream* out) { *out << dump_json(value); }

}  // namespace srtctl

namespace srtctl::test {

using namespace ::testing;

Path source_root();
Path build_root();
Path srtctl_program();

/// The value of a Result that must have succeeded; otherwise the test ends with its message.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

inline Words joined(Words first, const Words& second) {
  append(first, second);
  return first;
}

/// Polls until `condition` holds. False if `deadline` passes first.
[[nodiscard]] bool eventually(const std::function<bool()>& condition, Seconds deadline = Seconds(60));

/// A port on 127.0.0.1 that is free at the moment.
int free_port();

/// The command lines, of all processes on this machine, that contain `text`.
Words processes_mentioning(const std::string& text);

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  Json json() const { return must(parse_json(out)); }
};
std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

/// A program that runs beside the test, and is killed with this object.
class Background {
 public:
  Background(const process::Command& command, const Path& output_stem);

  int pid() const { return child_->pid(); }
  void signal(int number) { child_->signal(number); }
  /// What it has printed so far.
  std::string out() const;
  std::string err() const;
  Outcome wait(Seconds deadline = Seconds(120));

 private:
  EventLoop loop_;
  Path out_;
  Path err_;
  std::optional<process::Exit> exit_;
  std::unique_ptr<process::Child> child_;
};

/// An empty folder to work in, and a clean environment for the programs that run there.
class Workspace {
 public:
  Workspace();

  const Path& root() const { return folder_.path(); }
  Path path(const Path& name) const { return root() / name; }
  /// Creates the folders above it too.
  Path write(const Path& name, std::string_view content, unsigned mode = 0666) const;
  std::string read(const Path& name) const { return must(read_file(path(name))); }
  void append_to(const Path& name, std::string_view text) const { write(name, read(name) + std::string(text)); }
  /// Replaces every `from` in a file. The test ends if the file has none.
  void edit(const Path& name, std::string_view from, std::string_view to) const;
  Json read_json(const Path& name) const { return must(read_json_file(path(name))); }

  Outcome run(const Words& argv, const std::string& input = "") const;
  /// Runs the program with a cap on memory. There is no cap under a sanitizer, which needs terabytes of address space.
  Outcome run_within_memory(int mebibytes, const Words& argv) const;
  Outcome srtctl(const Words& arguments, const std::string& input = "") const;
  std::unique_ptr<Background> start(const Words& argv);
  std::unique_ptr<Background> start_srtctl(const Words& arguments);

  TextMap environment;

 private:
  TemporaryFolder folder_;
  int started_ = 0;
};

}  // namespace srtctl::test
