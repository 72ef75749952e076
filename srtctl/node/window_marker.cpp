#include "srtctl/node/window_marker.hpp"

#include <csignal>

#include "srtctl/power/audit/benchmark_result.hpp"
#include "srtctl/process/child.hpp"

namespace srtctl::node {

WindowMarker::WindowMarker(const TextMap& environment, int concurrency)
    : folder_(absolute_path(environment.get(record::kWindowFolderVariable))),
      logs_(environment.get("SRT_LOG_DIR", folder_.parent_path().parent_path())),
      window_{.benchmark_type = environment.get("SRT_BENCHMARK_TYPE", "custom"), .concurrency = concurrency} {
  int repeat = 1;
  for (const record::Window& earlier : record::read_windows(folder_)) {
    if (earlier.concurrency != concurrency) continue;
    ++repeat;
    open_ = earlier.status == record::WindowStatus::running ? std::optional(earlier) : std::nullopt;
  }
  window_.result_path =
      record::folder_of_repeat(repeat) / fmt::format("measured/results_concurrency_{}.json", concurrency);
}

Result<> WindowMarker::begin() {
  window_.benchmark_start_time_unix = unix_now();
  begun_ = now();
  return record::write_window(folder_, window_);
}

Result<> WindowMarker::stop_clock() {
  if (!begun_) {
    if (!open_) {
      return fail("no window is open for concurrency {}, and no result says when it began", window_.concurrency)
          .help(
              "call `srtctl window --start` first, or give the result a benchmark_start_time_unix, a "
              "benchmark_end_time_unix and a duration");
    }
    window_ = *open_;
  }
  window_.benchmark_end_time_unix = unix_now();
  window_.duration =
      begun_ ? since(*begun_).count() : *window_.benchmark_end_time_unix - window_.benchmark_start_time_unix;
  return {};
}

Result<> WindowMarker::complete(Json result) {
  if (!begun_ && open_) window_ = *open_;
  if (const power::BenchmarkResult own = power::check_benchmark_result(result); own.span) {
    if (begun_ && own.span->end < window_.benchmark_start_time_unix) {
      return fail("the result ended before the command began, so it is that of an earlier run");
    }
    window_.benchmark_start_time_unix = own.span->start;
    window_.benchmark_end_time_unix = own.span->end;
    window_.duration = own.duration;
  } else {
    TRY(stop_clock());
    result.set("benchmark_start_time_unix", window_.benchmark_start_time_unix);
    result.set("benchmark_end_time_unix", window_.benchmark_end_time_unix);
    result.set("duration", window_.duration);
  }
  result.edit_members().set_default("max_concurrency", window_.concurrency);
  if (result["max_concurrency"].number() != window_.concurrency) {
    return fail("the result's max_concurrency is {}, not {}", dump_json(result["max_concurrency"]),
                window_.concurrency);
  }
  const Path file = logs_ / window_.result_path;
  TRY(make_directories(file.parent_path()));
  TRY(write_file(file, dump_json(result, {.allow_nan = true}) + "\n"));
  window_.status = record::WindowStatus::completed;
  return record::write_window(folder_, window_);
}

Result<> WindowMarker::abandon(const std::string& reason) {
  TRY(stop_clock());
  window_.status = record::WindowStatus::failed;
  window_.reason = reason;
  return record::write_window(folder_, window_);
}

Result<int> run_measured_command(const Words& argv) {
  EventLoop loop;
  int status = 0;
  std::unique_ptr<process::Child> child;
  const SignalWatch signals(loop, {SIGINT, SIGTERM, SIGHUP}, [&](int signal) { child->signal(signal); });
  child = TRY(process::Child::start(loop, {.argv = argv}, {}, [&](process::Exit exit) {
    status = exit.code;
    loop.stop();
  }));
  loop.run();
  return status;
}

}  // namespace srtctl::node
