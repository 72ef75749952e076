#pragma once

// changelog/ handles InferenceX's performance changelog, perf-changelog.yaml. A pull request appends entries to that
// file to say which config keys must be benchmarked again, and may not alter the old entries. This folder checks that
// rule, turns new entries into matrix rows, and adds, links and merges entries without touching the old bytes. The
// `changelog` commands and ci/ use it.

#include <span>

#include "srtctl/yaml/parse.hpp"

namespace srtctl::changelog {

/// One version of the changelog.
struct File {
  std::shared_ptr<const Source> source;
  std::shared_ptr<const yaml::Document> document;  // Null if the text is not a YAML list.
  std::span<const yaml::Node> entries;
  Diagnostics faults;

  const std::string& text() const { return source->text; }
  Span line_at(std::size_t offset) const;
};

/// Parses a changelog, and checks the rules that need no other version to compare with.
File read_changelog(Source source);

/// Reads an earlier version of `later`. If the file has only grown since, its text is not parsed again.
File read_earlier(Source source, const File& later);

/// Returns a text that is equal for entries that differ at most in their links.
std::string content_of(const yaml::Node& entry);

}  // namespace srtctl::changelog
