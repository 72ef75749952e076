#pragma once

#include <memory>
#include <variant>

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::recipe {

/// One `--set` or `--unset`.
struct Edit {
  struct Segment {
    std::variant<std::string, std::size_t> name;  // A key, or the index of a list's item.
    Span span;
  };

  std::shared_ptr<const Source> argument;
  std::vector<Segment> path;
  std::optional<yaml::Node> value;  // Absent: unset.
};

/// `KEY=VALUE`. The value is YAML, except that what reads as a mapping, or not at all, is text.
Result<Edit> parse_set(const std::string& argument);
Result<Edit> parse_unset(const std::string& argument);

/// All sets in order, then all unsets. In a file with `base` they go into it and into every variant.
void apply_edits(yaml::Node& root, const std::vector<Edit>& edits, Diagnostics& diagnostics);

}  // namespace srtctl::recipe
