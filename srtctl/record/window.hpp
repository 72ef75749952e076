#pragma once

#include <optional>
#include <string>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/files.hpp"

namespace srtctl::record {

/// Names the folder in which a benchmark marks its windows.
constexpr const char* kWindowFolderVariable = "SRT_MEASUREMENT_WINDOW_DIR";

BOOST_DEFINE_ENUM_CLASS(WindowStatus, running, completed, failed, interrupted)

/// The stretch of time in which one point was measured. The members are the keys of its file, in order.
struct Window {
  int schema_version = 1;
  std::string benchmark_type;
  std::string result_path;  // Below the log directory.
  int concurrency = 0;
  double benchmark_start_time_unix = 0;
  std::optional<double> benchmark_end_time_unix;
  std::optional<double> duration;
  std::string clock_source = "head_node_unix_clock";
  WindowStatus status = WindowStatus::running;
  std::optional<std::string> reason;
};
BOOST_DESCRIBE_STRUCT(Window, (),
                      (schema_version, benchmark_type, result_path, concurrency, benchmark_start_time_unix,
                       benchmark_end_time_unix, duration, clock_source, status, reason))

/// Writes or replaces the window's file in `folder`. The file is named after the result. If the window of another
/// result has that name already, the name becomes `NAME.repeat_2.json` and so on. So no measurement replaces another.
Result<> write_window(const Path& folder, const Window& window);
Result<Window> read_window(const Path& file);
/// The windows in `folder` that can be read, the earliest first.
std::vector<Window> read_windows(const Path& folder);

/// Whether write_window() could have given `file` to the window of `result`.
bool is_named_after(const Path& file, const Path& result);

/// The subfolder for the files of a repeat, which lets those files keep their usual names. It is empty for the first
/// repeat, and then `repeat_2` and so on.
Path folder_of_repeat(int repeat);

}  // namespace srtctl::record
