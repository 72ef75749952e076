#pragma once

#include <memory>
#include <optional>

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/base/files.hpp"
#include "srtctl/yaml/node.hpp"
#include "srtctl/yaml/size.hpp"

namespace srtctl::yaml {

/// A tree, and the text that its spans point into. The Document must outlive every node that was copied from it.
struct Document {
  std::shared_ptr<const Source> source;
  Node root;
};

/// Parses the one document in `source`. On failure, reports an error and returns nothing. If a key is repeated, its
/// last value counts and a warning is reported.
std::optional<Document> parse(Source source, Diagnostics& diagnostics);

/// Reports an error and returns nothing if the file cannot be read or is too long.
std::optional<Source> read_source(const Path& file, Diagnostics& diagnostics);
std::optional<Document> parse_file(const Path& file, Diagnostics& diagnostics);

}  // namespace srtctl::yaml
