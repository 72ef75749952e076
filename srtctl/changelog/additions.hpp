#pragma once

#include "srtctl/changelog/entry.hpp"
#include "srtctl/yaml/parse.hpp"

namespace srtctl::changelog {

struct Additions {
  std::shared_ptr<const Source> source;  // What the entries' places point into.
  std::vector<Entry> entries;
};

/// The entries in the lines that `head` adds to `base`, wherever it adds them. Only blank lines may have been removed.
Result<Additions> added_entries(const std::string& base, const Source& head, Diagnostics& diagnostics);

}  // namespace srtctl::changelog
