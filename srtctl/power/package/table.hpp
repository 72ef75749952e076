#pragma once

// What the package's CSV files have in common.

#include <cmath>
#include <limits>
#include <span>

#include "srtctl/base/csv_reader.hpp"
#include "srtctl/base/read_number.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::power {

using Cells = std::span<const std::string_view>;

/// Reads the first record, and returns its position in `headers`, counted from 1.
Result<int> read_header_version(CsvReader& reader, std::span<const std::string_view> headers);

// These functions run for each of millions of cells. They are inlined so that their optionals stay in registers.

template <class Number>
[[gnu::always_inline]] inline std::optional<Number> number_cell(std::string_view cell, Number lowest) {
  Number value{};
  if (!read_number(cell, value) && !read_number(trim(cell), value)) return std::nullopt;
  if (value >= lowest && value <= std::numeric_limits<Number>::max()) return value;
  return std::nullopt;
}

[[gnu::always_inline]] inline std::optional<double> finite_cell(std::string_view cell) {
  return number_cell(cell, std::numeric_limits<double>::lowest());
}

[[gnu::always_inline]] inline std::optional<double> watts_cell(std::string_view cell) { return number_cell(cell, 0.0); }

/// A whole number that is not negative.
[[gnu::always_inline]] inline std::optional<std::int64_t> count_cell(std::string_view cell) {
  return number_cell<std::int64_t>(cell, 0);
}

inline bool is_name_cell(std::string_view cell) { return !cell.empty() && is_utf8(cell); }

/// Appends a comma and the number, or the comma alone.
void append_number_cell(std::string& row, std::optional<double> value);

/// A CSV file that grows while a job runs.
class TableWriter {
 public:
  /// Fails if the file exists.
  static Result<TableWriter> create(const Path& file, std::string_view header);

  /// Whole rows that are appended here reach the file with the next flush().
  std::string& pending() { return pending_; }
  Result<> flush();

 private:
  Path path_;
  Descriptor file_;
  std::string pending_;
};

/// Removes a last row that is incomplete because its writer was killed.
void drop_torn_row(const Path& file);

}  // namespace srtctl::power
