#pragma once

#include <span>
#include <string_view>

namespace srtctl {

/// A file of the source tree that is built into the program. srtctl/CMakeLists.txt lists these files.
struct EmbeddedFile {
  std::string_view path;  // Relative to the top of the source tree.
  std::string_view content;
};

std::span<const EmbeddedFile> embedded_files();

/// The content of the file at `path`, which must be embedded.
std::string_view embedded_file(std::string_view path);

}  // namespace srtctl
