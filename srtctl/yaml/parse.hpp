#pragma once

#include <memory>
#include <optional>

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/base/files.hpp"
#include "srtctl/yaml/node.hpp"
#include "srtctl/yaml/size.hpp"

namespace srtctl::yaml {

/// A tree and the text that its spans point into. Keep it for as long as any node that was copied from it.
struct Document {
  std::shared_ptr<const Source> source;
  Node root;
};

/// The one document in `source`, or nothing and an error. Of a repeated key the last value counts, with a warning.
std::optional<Document> parse(Source source, Diagnostics& diagnostics);

/// Nothing, and an error, for a file that cannot be read or is too long.
std::optional<Source> read_source(const Path& file, Diagnostics& diagnostics);
std::optional<Document> parse_file(const Path& file, Diagnostics& diagnostics);

}  // namespace srtctl::yaml
