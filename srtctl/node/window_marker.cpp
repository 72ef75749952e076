#include "srtctl/node/window_marker.hpp"

#include <csignal>

#include "srtctl/power/audit/benchmark_result.hpp"
#include "srtctl/process/child.hpp"

namespace srtctl::node {

WindowMarker::WindowMarker(const TextMap& environment, int concurrency)
    : folder_(absolute_path(environment.get(record::kWindowFolderVariable))),
      logs_(environment.get("SRT_LOG_DIR", folder_.parent_path().parent_path())),
      window_{.benchmark_type = environment.get("SRT_BENCHMARK_TYPE", "custom"),
              .result_path = fmt::format("measured/results_concurrency_{}.json", concurrency),
              .concurrency = concurrency} {}

Result<> WindowMarker::begin() {
  window_.benchmark_start_time_unix = unix_now();
  begun_ = now();
  return record::write_window(folder_, window_);
}

Result<> WindowMarker::stop_clock() {
  if (!begun_) {
    const auto running = record::read_window(folder_ / Path(window_.result_path).filename());
    if (!running || running->status != record::WindowStatus::running) {
      return fail("no window is open for concurrency {}, and no result says when it began", window_.concurrency)
          .help(
              "call `srtctl window --start` first, or give the result a benchmark_start_time_unix, a "
              "benchmark_end_time_unix and a duration");
    }
    window_ = *running;
  }
  window_.benchmark_end_time_unix = unix_now();
  window_.duration =
      begun_ ? since(*begun_).count() : *window_.benchmark_end_time_unix - window_.benchmark_start_time_unix;
  return {};
}

Result<> WindowMarker::complete(Json result) {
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
