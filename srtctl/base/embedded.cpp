#include "srtctl/base/embedded.hpp"

#include <stdexcept>
#include <string>

namespace srtctl {

std::span<const EmbeddedFile> embedded_files() {
  using std::string_view_literals::operator""sv;
  static constexpr EmbeddedFile kFiles[] = {
#include "embedded_files.inc"
#include "srtctl/base/lists.hpp"
  };
  return kFiles;
}

std::string_view embedded_file(std::string_view path) {
  if (const EmbeddedFile* file = find_by(embedded_files(), path, &EmbeddedFile::path)) return file->content;
  throw std::logic_error(std::string(path) + " is not built into this program");
}

}  // namespace srtctl
