#pragma once

#include <string>
#include <string_view>

namespace srtctl {

/// One cell, quoted as RFC 4180 requires.
std::string csv_cell(std::string_view text);

/// A cell of free text in a file that people open in a spreadsheet, where it must not become a formula.
std::string spreadsheet_cell(std::string_view text);

}  // namespace srtctl
