#pragma once

// Reads the end of a log as a person would: which process wrote each line, how gravely, and whether that process went
// on with its work afterwards. It knows the formats of loggers and tracebacks, and no fault.

#include "srtctl/base/text.hpp"

namespace srtctl::job {

/// The kinds of line, from the least grave.
enum class Voice {
  frame,      // Part of a stack trace.
  progress,   // Routine work, which shows that the process lives.
  remark,     // Warnings, and notes that show no work.
  plain,      // No logger gave it a level.
  error,      // Logged as an error.
  exception,  // Raised, or the last words of a program that aborts.
};

struct LogLine {
  std::string text;
  std::string message;  // In lower case, without the tags, time and level that stand before it.
  std::string process;  // From its tags; empty if it has none.
  Voice voice = Voice::plain;
  bool continues = false;      // A further line of an exception's message.
  bool is_final = false;       // Its process aborts, or has announced its crash.
  bool was_survived = false;   // The work went on after it.
  bool is_of_startup = false;  // The server became ready after it.
};

/// The lines of `text` that are not blank.
std::vector<LogLine> read_log_lines(std::string_view text);

bool speaks_of_failure(const LogLine& line);

}  // namespace srtctl::job
