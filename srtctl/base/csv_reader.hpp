#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "srtctl/base/files.hpp"

namespace srtctl {

/// Reads the records of a CSV file (RFC 4180, LF or CRLF) one at a time, in constant memory.
class CsvReader {
 public:
  static Result<CsvReader> open(const Path& file);
  static CsvReader of_text(std::string_view text);

  /// Moves to the next record. False at the end, and where cut_short() says that the rest cannot be read.
  bool next();
  /// Valid until the next call of next(). A blank line has none.
  std::span<const std::string_view> cells() const { return cells_; }
  /// The number of this record, from 1: its line, unless a quoted cell before it holds a line end.
  std::size_t line() const { return line_; }
  /// Where the next record starts in the file.
  std::size_t offset() const { return buffer_offset_ + position_; }
  /// Goes on after the line that holds this byte of the file. Inside a quoted cell, that is no record's start.
  void skip_past(std::size_t byte);
  /// A read failed, or a record is longer than 256 KiB.
  bool cut_short() const { return cut_short_; }

 private:
  CsvReader() = default;

  bool refill();
  void split_plain(std::string_view line);
  /// Gives the length of the record that starts `text`, or 0 if it does not end there.
  std::size_t split_quoted(std::string_view text);

  Descriptor file_;

  std::size_t buffer_offset_ = 0;  // In the file.
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t filled_ = 0;
  std::size_t next_quote_ = 0;  // At or after `position_`.
  std::size_t line_ = 0;
  bool at_end_ = false;
  bool cut_short_ = false;
  std::vector<std::string_view> cells_;
  std::vector<std::string> unquoted_;
};

}  // namespace srtctl
