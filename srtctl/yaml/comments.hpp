#pragma once

#include <map>

#include "srtctl/yaml/parse.hpp"

namespace srtctl::yaml {

/// Assigns the comments of a document to the members and items of a tree that was made from that document. If the tree
/// has lost a value, the value's comments go to the next value. So no comment is dropped.
class Comments {
 public:
  struct Attached {
    Words above;  // Whole lines. An empty string stands for a blank line.
    std::string beside;
  };

  Comments() = default;
  Comments(const Document& original, const Node& tree);

  /// Returns a node's comments only once. So a value that an alias repeats has its comments only in its first place.
  Attached take(const Node& node);

  Words heading;
  Words ending;

 private:
  const Source* source_ = nullptr;
  std::map<std::size_t, Attached> by_offset_;
};

/// Whether a list is written on one line, where its items can have no comments of their own.
bool is_written_inline(const Node& list);

}  // namespace srtctl::yaml
