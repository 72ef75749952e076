#include "tests/support/harness.hpp"

#include <thread>

#include "srtctl/base/environment.hpp"
#include "srtctl/net/http_server.hpp"

#ifdef __clang__
#define SRTCTL_CLANG_HAS(feature) __has_feature(feature)
#else
#define SRTCTL_CLANG_HAS(feature) 0
#endif

namespace srtctl::test {
namespace {

Words srtctl_with(const Words& arguments) {
  Words argv{srtctl_program()};
  append(argv, arguments);
  return argv;
}

}  // namespace

Path build_root() { return own_executable().parent_path().parent_path(); }
Path source_root() { return trim(must(read_file(build_root() / "tests/source_root"))); }
Path srtctl_program() { return build_root() / "bin/srtctl"; }

bool eventually(const std::function<bool()>& condition, Seconds deadline) {
  for (const Instant start = now(); !condition(); std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (since(start) > deadline) return false;
  }
  return true;
}

int free_port() {
  EventLoop loop;
  return must(net::HttpServer::listen(loop, "127.0.0.1", 0, {}))->port();
}

Words processes_mentioning(const std::string& text) {
  Words found;
  for (const Path& process : list_folder("/proc")) {
    const std::string line = replace_all(read_file(process / "cmdline").value_or(""), {"\0", 1}, " ");
    if (contains(line, text)) found.push_back(line);
  }
  return found;
}

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\n--- stdout\n" << outcome.out << "--- stderr\n" << outcome.err;
}

Background::Background(const process::Command& command, const Path& output_stem)
    : out_(output_stem.native() + ".out"), err_(output_stem.native() + ".err") {
  child_ = must(process::Child::start(loop_, command, {out_, err_}, [this](process::Exit exit) {
    exit_ = exit;
    loop_.stop();
  }));
}

std::string Background::out() const { return must(read_file(out_)); }
std::string Background::err() const { return must(read_file(err_)); }

Outcome Background::wait(Seconds deadline) {
  Timer timer(loop_);
  timer.after(deadline, [this] { loop_.stop(); });
  if (!exit_) loop_.run();
  if (!exit_) throw std::runtime_error("the program did not end; it printed:\n" + out() + err());
  return {exit_->code, out(), err()};
}

Workspace::Workspace() : folder_(must(TemporaryFolder::create())) {
  environment["HOME"] = root();
  environment["USER"] = "user";
  for (const char* name : {"PATH", "LD_LIBRARY_PATH", "TMPDIR", "ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"}) {
    if (std::string value = environment_variable(name); !value.empty()) environment[name] = std::move(value);
  }
}

Path Workspace::write(const Path& name, std::string_view content, unsigned mode) const {
  must(make_directories(path(name).parent_path()));
  must(write_file(path(name), content, mode));
  return path(name);
}

void Workspace::edit(const Path& name, std::string_view from, std::string_view to) const {
  const std::string text = read(name);
  if (!contains(text, from)) throw std::runtime_error(fmt::format("{} does not hold `{}`", name, from));
  write(name, replace_all(text, from, to));
}

Outcome Workspace::run(const Words& argv, const std::string& input) const {
  process::Output output = must(process::run({argv, environment, root(), input}, Seconds(240)));
  if (output.timed_out) ADD_FAILURE() << argv[0] << " did not end";
  return {output.exit.code, std::move(output.out), std::move(output.err)};
}

Outcome Workspace::run_within_memory([[maybe_unused]] int mebibytes, const Words& argv) const {
#if defined(__SANITIZE_ADDRESS__) || SRTCTL_CLANG_HAS(address_sanitizer) || SRTCTL_CLANG_HAS(thread_sanitizer)
  return run(argv);
#else
  Words capped{"prlimit", fmt::format("--data={}", mebibytes * kMebibyte)};
  append(capped, argv);
  return run(capped);
#endif
}

Outcome Workspace::srtctl(const Words& arguments, const std::string& input) const {
  return run(srtctl_with(arguments), input);
}

std::unique_ptr<Background> Workspace::start(const Words& argv) {
  return std::make_unique<Background>(process::Command{argv, environment, root()},
                                      path(fmt::format(".background-{}", ++started_)));
}

std::unique_ptr<Background> Workspace::start_srtctl(const Words& arguments) { return start(srtctl_with(arguments)); }

}  // namespace srtctl::test
