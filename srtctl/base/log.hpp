#pragma once

// Progress lines with timestamps, on standard error. A command's results go to standard output instead.

#include <fmt/format.h>

#include <string_view>

#include "srtctl/base/files.hpp"

namespace srtctl::log {

enum class Level { info, warning, error };

void write(Level level, std::string_view line);

/// Appends every later line to `file` as well, unless standard error is that file already.
void copy_to(const Path& file);

/// Adds a line to the file of copy_to() without printing it.
void keep(std::string_view line);

template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warning(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warning, fmt::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace srtctl::log
