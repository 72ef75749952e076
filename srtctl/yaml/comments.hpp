#pragma once

#include <map>

#include "srtctl/yaml/parse.hpp"

namespace srtctl::yaml {

/// The comments of a document, dealt out to the members and items of a tree that was made from it. Those of a value
/// that the tree has lost go to the next one, so none is dropped.
class Comments {
 public:
  struct Attached {
    Words above;  // Whole lines; an empty one is a blank line.
    std::string beside;
  };

  Comments() = default;
  Comments(const Document& original, const Node& tree);

  /// Each node's are given once: a value that an alias repeats has them in its first place.
  Attached take(const Node& node);
  const Words& heading() const { return heading_; }
  const Words& ending() const { return ending_; }

 private:
  const Source* source_ = nullptr;
  std::map<std::size_t, Attached> by_offset_;
  Words heading_;
  Words ending_;
};

/// Whether a list is written on one line, where its items can have no comments of their own.
bool is_written_inline(const Node& list);

}  // namespace srtctl::yaml
