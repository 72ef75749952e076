#pragma once

// Reads the end of a log as a person would. It finds which process wrote each line, how severe the line is, and whether
// that process went on working afterwards. This file knows the formats of loggers and tracebacks, but no particular
// fault.

#include "srtctl/base/text.hpp"

namespace srtctl::job {

/// The kinds of line, from the least severe to the most severe.
enum class Voice {
  frame,      // Part of a stack trace.
  progress,   // Routine work, which shows that the process lives.
  remark,     // Warnings, and notes that show no work.
  plain,      // No logger gave it a level.
  error,      // Logged as an error.
  exception,  // A raised exception, or the last words of a program that aborts.
};

struct LogLine {
  std::string text;
  std::string message;  // In lower case, without the tags, time and level that stand before it.
  std::string process;  // The process that the line's tags name. Empty if the line has no tags.
  Voice voice = Voice::plain;
  bool continues = false;      // A further line of an exception's message.
  bool is_final = false;       // The line's process aborts, or has announced its crash.
  bool was_survived = false;   // The process went on working after this line.
  bool is_of_startup = false;  // The server became ready after this line.
};

/// The lines of `text` that are not blank.
std::vector<LogLine> read_log_lines(std::string_view text);

bool speaks_of_failure(const LogLine& line);

}  // namespace srtctl::job
