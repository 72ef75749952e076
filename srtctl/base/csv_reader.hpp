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

  /// Moves to the next record. Returns false at the end of the file, and also if the rest cannot be read. cut_short()
  /// tells the two cases apart.
  bool next();
  /// The cells of the current record, which are valid until the next call of next(). A blank line has no cells.
  std::span<const std::string_view> cells() const { return cells_; }
  /// The number of the current record, from 1. It equals the line number unless an earlier quoted cell holds a line
  /// end.
  std::size_t line() const { return line_; }
  /// Where the next record starts in the file.
  std::size_t offset() const { return buffer_offset_ + position_; }
  /// Skips to the line after the one that holds `byte`. If `byte` is inside a quoted cell, that line may not start a
  /// record.
  void skip_past(std::size_t byte);
  /// Whether reading stopped early, because a read failed or a record is longer than 256 KiB.
  bool cut_short() const { return cut_short_; }

 private:
  CsvReader() = default;

  bool refill();
  void split_plain(std::string_view line);
  /// Returns the length of the record that starts `text`, or 0 if the record does not end within `text`.
  std::size_t split_quoted(std::string_view text);

  Descriptor file_;
  std::size_t buffer_offset_ = 0;  // Where the buffer starts in the file.
  std::string buffer_;
  std::size_t position_ = 0;
  std::size_t filled_ = 0;
  std::size_t next_quote_ = 0;  // The first quote at or after `position_`.
  std::size_t line_ = 0;
  bool at_end_ = false;
  bool cut_short_ = false;
  std::vector<std::string_view> cells_;
  std::vector<std::string> unquoted_;
};

}  // namespace srtctl
