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
  std::optional<yaml::Node> value;  // Absent for an `--unset`.
};

/// Parses `KEY=VALUE`. The value is read as YAML. It stays text if it would be a mapping, or if it is not valid YAML.
Result<Edit> parse_set(const std::string& argument);
Result<Edit> parse_unset(const std::string& argument);

/// Applies every `--set` in order, and then every `--unset`. In a file with `base`, each edit applies to `base` and to
/// every variant.
void apply_edits(yaml::Node& root, const std::vector<Edit>& edits, Diagnostics& diagnostics);

}  // namespace srtctl::recipe
