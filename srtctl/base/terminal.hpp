#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "srtctl/base/text.hpp"

namespace srtctl {

bool is_terminal(std::FILE* stream);

/// True on a terminal, unless TERM is `dumb`.
bool takes_escape_codes(std::FILE* stream);

/// True on such a terminal, unless NO_COLOR is set.
bool uses_colour(std::FILE* stream);

enum class Style { bold, red, yellow, green, cyan };

/// `text`, in `style` if `colour` is set.
std::string styled(std::string_view text, Style style, bool colour);

/// Writes and flushes.
void print(std::string_view text, std::FILE* stream = stdout);

/// Whether printing to standard output has failed. It is no failure if the reader has closed the pipe, as `head` does.
bool output_was_lost();

/// Formats rows under a heading, in aligned columns. Columns that hold only numbers are aligned right.
std::string format_table(const Words& heading, const std::vector<Words>& rows);

}  // namespace srtctl
