#include "srtctl/base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "srtctl/base/terminal.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    const auto mode = uses_colour(stderr) ? spdlog::color_mode::always : spdlog::color_mode::never;
    auto sink = std::make_shared<spdlog::sinks::stderr_color_sink_mt>(mode);
    sink->set_color(spdlog::level::info, "");
    spdlog::logger made("srtctl", sink);
    made.set_pattern("%H:%M:%S.%e %^%v%$");
    made.flush_on(spdlog::level::info);
    // A full disk must not add a complaint to every line.
    made.set_error_handler([](const std::string&) {});
    return made;
  }();
  return instance;
}

}  // namespace

void write(Level level, std::string_view line) {
  const std::string text = printable(line);
  switch (level) {
    case Level::info:
      return logger().log(spdlog::level::info, text);
    case Level::warning:
      return logger().log(spdlog::level::warn, "warning: " + text);
    case Level::error:
      return logger().log(spdlog::level::err, "error: " + text);
  }
}

void copy_to(const Path& file) {
  auto sink = std::make_shared<spdlog::sinks::basic_file_sink_mt>(file.native());
  sink->set_pattern("%H:%M:%S.%e %v");
  logger().sinks().resize(1);
  logger().sinks().push_back(std::move(sink));
}

}  // namespace srtctl::log
