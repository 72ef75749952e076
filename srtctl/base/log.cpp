#include "srtctl/base/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include "srtctl/base/terminal.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::log {
namespace {

spdlog::logger make_logger(spdlog::sink_ptr sink) {
  spdlog::logger made("srtctl", std::move(sink));
  made.set_pattern("%H:%M:%S.%e %^%v%$");
  made.flush_on(spdlog::level::info);
  // Ignore write errors. On a full disk, spdlog would otherwise add a complaint to every line.
  made.set_error_handler([](const std::string&) {});
  return made;
}

spdlog::logger& console() {
  static spdlog::logger instance = [] {
    const auto mode = uses_colour(stderr) ? spdlog::color_mode::always : spdlog::color_mode::never;
    auto sink = std::make_shared<spdlog::sinks::stderr_color_sink_mt>(mode);
    sink->set_color(spdlog::level::info, "");
    return make_logger(sink);
  }();
  return instance;
}

std::optional<spdlog::logger> file_logger;
bool file_is_console = false;

}  // namespace

void write(Level level, std::string_view line) {
  static constexpr std::pair<spdlog::level::level_enum, std::string_view> kLevels[] = {
      {spdlog::level::info, ""}, {spdlog::level::warn, "warning: "}, {spdlog::level::err, "error: "}};
  const auto& [severity, label] = kLevels[static_cast<int>(level)];
  const std::string text = std::string(label) + printable(line);
  if (file_logger) file_logger->log(severity, text);
  if (!file_is_console) console().log(severity, text);
}

void copy_to(const Path& file) {
  file_logger = make_logger(std::make_shared<spdlog::sinks::basic_file_sink_mt>(file.native()));
  std::error_code unknown;
  file_is_console = std::filesystem::equivalent(file, "/proc/self/fd/2", unknown);
}

void keep(std::string_view line) {
  if (file_logger) file_logger->log(spdlog::level::info, printable(line));
}

}  // namespace srtctl::log
