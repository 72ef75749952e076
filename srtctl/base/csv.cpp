#include "srtctl/base/csv.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl {

std::string csv_cell(std::string_view text) {
  if (text.find_first_of(",\"\r\n") == std::string_view::npos) return std::string(text);
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string spreadsheet_cell(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
  return csv_cell((is_formula ? "'" : "") + std::string(text));
}

}  // namespace srtctl
