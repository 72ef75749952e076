#pragma once

#include <string>
#include <string_view>

namespace srtctl {

/// One cell, quoted as RFC 4180 requires.
std::string csv_cell(std::string_view text);

/// Formats free text as a cell that a spreadsheet cannot mistake for a formula.
std::string spreadsheet_cell(std::string_view text);

}  // namespace srtctl
