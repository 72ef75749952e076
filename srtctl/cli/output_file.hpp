#pragma once

// Commands that write files among the user's own never replace the user's work unasked.

#include "srtctl/cli/command.hpp"

namespace srtctl::cli {

constexpr Option kOutputFileOption{
    .names = "-o,--output", .value = "FILE", .help = "Write to this file, and not to standard output"};
constexpr Option kForceOption{.names = "--force",
                              .help = "Replace files that srtctl did not write, or that were edited"};

/// Appends a comment with the digest of `text`. By that line, check_replaceable() recognises a file that nobody has
/// edited.
std::string with_digest_line(std::string_view text);

/// Fails if writing `text` to `file` would lose something, unless `--force` was given. Nothing is lost if the file is
/// absent or empty, holds that text already, or still matches its digest line.
Result<> check_replaceable(const Arguments& arguments, const Path& file, std::string_view text);

}  // namespace srtctl::cli
