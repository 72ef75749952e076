#include "srtctl/process/child.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
// Boost.Process 1.81 needs these three headers to be included first.
#include <boost/optional.hpp>
#include <boost/type_traits.hpp>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/process/v2/default_launcher.hpp>
#include <boost/process/v2/process.hpp>

#include "srtctl/base/environment.hpp"

namespace srtctl::process {
namespace {

namespace bp = boost::process::v2;

/// Boost's launcher runs this between fork and exec. Other threads may have held locks at the fork, so nothing here
/// allocates or takes a lock.
struct ChildSetup {
  std::array<int, 3> stdio;  // -1 means that the stream is inherited.
  const char* directory;
  int signal_if_orphaned;
  pid_t parent = ::getpid();

  boost::system::error_code on_exec_setup(auto&&...) const {
    ::setpgid(0, 0);
    ::prctl(PR_SET_PDEATHSIG, signal_if_orphaned);
    if (::getppid() != parent) ::_exit(1);
    // Reset all signals, because the new program would inherit the ignored and the blocked ones.
    for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    for (int target = 0; target < 3; ++target) {
      if (stdio[target] >= 0) ::dup2(stdio[target], target);
    }
    // Boost 1.81 and 1.83 leave some of the parent's descriptors open.
    constexpr unsigned kCloseOnExec = 4;  // CLOSE_RANGE_CLOEXEC, which older C libraries lack.
    constexpr long kCloseRange = 436;
    ::syscall(kCloseRange, 3U, ~0U, kCloseOnExec);
    if (*directory != '\0' && ::chdir(directory) != 0) return {errno, boost::system::system_category()};
    return {};
  }

  /// Boost 1.81 and 1.83 would call exit(), which runs the parent's destructors and repeats its buffered output.
  static void on_exec_error(auto&&...) { ::_exit(127); }
};

Result<bp::process> launch(EventLoop& loop, const Path& program, const Words& argv, const char* const* environment,
                           ChildSetup setup) {
  // Boost's launcher makes the child rebuild the io_context that it is given. For the event loop's context, that would
  // take locks and register every open socket again. So the launcher gets an empty context, and the event loop then
  // adopts the process.
  boost::asio::io_context empty(1);
  bp::default_process_launcher launcher;
  launcher.env = environment;
  // Block signals during the fork. In the child, our handlers would report the child's signals to this process.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  boost::system::error_code error;
  auto launched = launcher(empty.get_executor(), error, program, Words(argv.begin() + 1, argv.end()), setup);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (!error) return bp::process(loop.context().get_executor(), launched.detach().id());
  if (launcher.pid > 0) TEMP_FAILURE_RETRY(::waitpid(launcher.pid, nullptr, 0));
  return fail("cannot run {}: {}", argv.front(), error.message());
}

Result<Descriptor> input_from(const std::string& text) {
  if (text.empty()) return open_file("/dev/null", O_RDONLY);
  Descriptor file(::memfd_create("input", MFD_CLOEXEC));
  TRY(write_all(file, text, "a child's input"));
  ::lseek(file.get(), 0, SEEK_SET);
  return file;
}

Words assignments_of(const Command& command) {
  Words assignments;
  for (const auto& [name, value] : command.environment.value_or(TextMap{})) assignments.push_back(name + "=" + value);
  return assignments;
}

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Exit decode_status(int status) {
  if (WIFSIGNALED(status)) return {.code = 128 + WTERMSIG(status), .signal = WTERMSIG(status)};
  return {.code = WEXITSTATUS(status)};
}

}  // namespace

struct Child::State : std::enable_shared_from_this<State> {
  struct Pipe {
    boost::asio::posix::stream_descriptor end;
    BytesHandler on_bytes;
  };

  /// Opens the descriptor through which the child writes to `sink`.
  Result<Descriptor> connect(EventLoop& loop, Sink& sink) {
    if (const Path* file = std::get_if<Path>(&sink)) return open_for_append(*file);
    auto* handler = std::get_if<BytesHandler>(&sink);
    if (!handler) return Descriptor();
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) return fail_errno("create", "a pipe");
    ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
    pipes.push_back({{loop.context(), ends[0]}, std::move(*handler)});
    return Descriptor(ends[1]);
  }

  /// Passes on all that can be read now. Returns false at the end of the stream.
  bool drain(Pipe& pipe) const {
    char block[65536];
    while (!dropped) {
      const ssize_t count = TEMP_FAILURE_RETRY(::read(pipe.end.native_handle(), block, sizeof block));
      if (count <= 0) return count < 0 && errno == EAGAIN;
      pipe.on_bytes({block, static_cast<std::size_t>(count)});
    }
    return false;
  }

  void read(Pipe& pipe) {
    pipe.end.async_wait(boost::asio::posix::descriptor_base::wait_read,
                        [self = shared_from_this(), &pipe](const boost::system::error_code& error) {
                          if (!error && pipe.end.is_open() && self->drain(pipe)) self->read(pipe);
                        });
  }

  void wait() {
    process->async_wait([self = shared_from_this()](const boost::system::error_code& error, int) {
      if (self->dropped) return;
      self->signal(SIGKILL);
      self->ended = true;
      for (Pipe& pipe : self->pipes) self->drain(pipe);
      self->close_pipes();
      if (!self->dropped) self->on_exit(error ? Exit{.code = 255} : decode_status(self->process->native_exit_code()));
    });
  }

  void signal(int number) const {
    if (!ended) ::kill(-pid, number);
  }

  void close_pipes() {
    boost::system::error_code ignored;
    for (Pipe& pipe : pipes) pipe.end.close(ignored);
  }

  std::optional<bp::process> process;
  pid_t pid = 0;
  std::vector<Pipe> pipes;
  std::function<void(Exit)> on_exit;
  bool ended = false;
  bool dropped = false;
};

Result<std::unique_ptr<Child>> Child::start(EventLoop& loop, const Command& command, Streams streams,
                                            std::function<void(Exit)> on_exit) {
  if (command.argv.empty()) return fail("there is no command to run");
  const std::string& name = command.argv.front();
  const auto program = command.environment ? find_program(name, command.environment->get("PATH")) : find_program(name);
  if (!program) return fail("cannot run {}: {}", name, contains(name, "/") ? "no such program" : "it is not in PATH");
  if (!command.directory.empty() && !is_folder(command.directory)) {
    return fail("cannot run {}: the folder {} does not exist", name, command.directory);
  }

  Words assignments = assignments_of(command);
  auto state = std::make_shared<State>();
  state->on_exit = std::move(on_exit);
  const Descriptor in = TRY(input_from(command.input));
  const Descriptor out = TRY(state->connect(loop, streams.out));
  const Descriptor err = TRY(state->connect(loop, streams.err));
  state->process.emplace(
      TRY(launch(loop, *program, command.argv, command.environment ? pointers_to(assignments).data() : environ,
                 {{in.get(), out.get(), err.get()}, command.directory.c_str(), command.signal_if_orphaned})));
  state->pid = state->process->id();
  for (State::Pipe& pipe : state->pipes) state->read(pipe);
  state->wait();
  return std::unique_ptr<Child>(new Child(std::move(state)));
}

Child::~Child() {
  state_->signal(SIGKILL);
  state_->dropped = true;
  state_->close_pipes();
}

int Child::pid() const { return state_->pid; }
void Child::signal(int number) { state_->signal(number); }

std::string Exit::describe() const {
  // The names are listed here because the glibc of conda-forge and of RHEL 8 lacks sigabbrev_np.
  const auto names = split_blanks(
      "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG "
      "XCPU XFSZ VTALRM PROF WINCH POLL PWR SYS");
  if (signal < 1 || signal > std::ssize(names)) return fmt::format("exited with status {}", code);
  return fmt::format("was killed by SIG{}", names[signal - 1]);
}

BytesHandler by_lines(BytesHandler on_line) {
  return [on_line = std::move(on_line), partial = std::string()](std::string_view bytes) mutable {
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos; bytes.remove_prefix(end + 1)) {
      on_line(std::exchange(partial, {}).append(bytes.substr(0, end)));
    }
    if (partial.size() < kMebibyte) partial += bytes;
  };
}

Result<> become(const Command& command) {
  if (!command.directory.empty() && ::chdir(command.directory.c_str()) != 0)
    return fail_errno("enter", command.directory.native());
  Words argv = command.argv;
  Words assignments = assignments_of(command);
  ::execvpe(argv[0].c_str(), pointers_to(argv).data(), command.environment ? pointers_to(assignments).data() : environ);
  return fail_errno("run", argv[0]);
}

std::optional<Path> find_program(const std::string& name, std::string_view search_path) {
  const auto runs = [](const Path& path) { return ::access(path.c_str(), X_OK) == 0 && !is_folder(path); };
  if (contains(name, "/")) return runs(name) ? std::optional(absolute_path(name)) : std::nullopt;
  for (const std::string_view folder : split(search_path, ':')) {
    if (const Path path = Path(folder) / name; !folder.empty() && runs(path)) return absolute_path(path);
  }
  return std::nullopt;
}

std::optional<Path> find_program(const std::string& name) { return find_program(name, environment_variable("PATH")); }

}  // namespace srtctl::process
