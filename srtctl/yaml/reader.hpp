#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::yaml {

/// What a field allows. For a list, the limits and choices apply to each item.
struct Rules {
  bool required = false;
  std::optional<double> min;
  std::optional<double> max;
  bool positive = false;       // Above 0.
  std::string_view choices;    // Separated by spaces.
  std::string_view shorthand;  // If a scalar stands in place of this block, it is the value of this key.
  bool null_is_empty = false;  // A null clears the text, and does not leave its default.
  bool or_boolean = false;     // A mapping with free keys may also be a boolean.
  bool unused = false;         // Accepted, with a warning that nothing acts on it.
};

/// The state of reading one tree into structs.
class Reader {
 public:
  Reader(Diagnostics& diagnostics, std::string_view document) : diagnostics_(diagnostics), document_(document) {}

  /// While a Scope lives, the reader's messages are about `node`.
  class Scope {
   public:
    Scope(Reader& reader, const Node& node) : reader_(reader) { reader.path_.push_back(&node); }
    ~Scope() { reader_.path_.pop_back(); }
    Scope(const Scope&) = delete;

   private:
    Reader& reader_;
  };

  /// Names the value that is being read, by the key that the user wrote.
  std::string subject() const;
  /// The position of the value that is being read. If the user did not write that value, the position of the nearest
  /// value around it.
  Span place() const;

  /// Reports "SUBJECT must be WANTED, not WHAT IT IS", and returns false.
  bool refuse(const Node& node, std::string_view wanted);
  /// `key`: the member of the current value that the error is about, if any.
  Diagnostic& error(Span span, std::string_view name, std::string message, std::string_view key = "");
  Diagnostics& diagnostics() { return diagnostics_; }

  /// Keys that may be left out, although their tables require them.
  std::vector<std::string_view> excused_keys;

  /// The top-level keys below which something could not be read.
  const Words& damaged() const { return damaged_; }

  // If `node` is not suitable, each overload reports an error and leaves `out` unchanged. Numbers and booleans may be
  // given as text.
  bool read(const Node& node, std::string& out, const Rules& rules);
  bool read(const Node& node, bool& out, const Rules& rules);
  bool read(const Node& node, int& out, const Rules& rules);
  bool read(const Node& node, double& out, const Rules& rules);
  /// Reads a mapping with any keys and values.
  bool read(const Node& node, Node& out, const Rules& rules);

 private:
  bool check_range(const Node& node, double value, const Rules& rules);

  Diagnostics& diagnostics_;
  std::string_view document_;
  std::vector<const Node*> path_;
  Words damaged_;
};

/// The value that a Reader gives to a `bool` for this node. Returns nothing if the Reader refuses the node.
std::optional<bool> boolean_or_its_text(const Node& node);

/// The key of `member` as it stands in the file. A rewrite of the tree may have changed the node's own key.
std::string written_key(const Node& member);

/// Warns that nothing acts on `member`.
Diagnostic& warn_unused(Diagnostics& diagnostics, const Node& member, std::string_view reason = "");

}  // namespace srtctl::yaml
