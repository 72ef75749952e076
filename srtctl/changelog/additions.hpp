#pragma once

#include "srtctl/changelog/entry.hpp"
#include "srtctl/yaml/parse.hpp"

namespace srtctl::changelog {

struct Additions {
  std::shared_ptr<const Source> source;  // The entries' places point into this text.
  std::vector<Entry> entries;
};

/// Reads the entries in the lines that `head` adds to `base`, wherever it adds them. Fails if `head` removes a line
/// that is not blank.
Result<Additions> added_entries(const std::string& base, const Source& head, Diagnostics& diagnostics);

}  // namespace srtctl::changelog
