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
  std::shared_ptr<const yaml::Document> document;  // Absent if the text is no YAML list.
  std::span<const yaml::Node> entries;
  Diagnostics faults;

  const std::string& text() const { return source->text; }
  Span line_at(std::size_t offset) const;
};

/// Parses it, and checks the rules that hold for each version by itself.
File read_changelog(Source source);

/// The same for an earlier version of `later`. If that has only grown since, it is not parsed again.
File read_earlier(Source source, const File& later);

/// An entry apart from its link, in a form that is equal for equal ones.
std::string content_of(const yaml::Node& entry);

}  // namespace srtctl::changelog
