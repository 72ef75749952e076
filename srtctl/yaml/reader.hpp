#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::yaml {

/// What a field allows. Limits and choices reach through lists to their items.
struct Rules {
  bool required = false;
  std::optional<double> min;
  std::optional<double> max;
  bool positive = false;       // Above 0.
  std::string_view choices;    // Separated by spaces.
  std::string_view shorthand;  // For a block: a scalar in its place is the value of this key.
  bool null_is_empty = false;  // For a text with a default, which a null otherwise leaves as it is.
  bool or_boolean = false;     // For a free mapping.
  bool unused = false;         // Accepted, with a warning that nothing acts on it.
};

/// The state of reading one tree into structs.
class Reader {
 public:
  Reader(Diagnostics& diagnostics, std::string_view document) : diagnostics_(diagnostics), document_(document) {}

  /// While it lives, messages are about `node`.
  class Scope {
   public:
    Scope(Reader& reader, const Node& node) : reader_(reader) { reader.path_.push_back(&node); }
    ~Scope() { reader_.path_.pop_back(); }
    Scope(const Scope&) = delete;

   private:
    Reader& reader_;
  };

  /// The value being read, by the key that the user wrote.
  std::string subject() const;
  /// Where that value is, or the nearest one around it that was written.
  Span place() const;

  /// Reports "SUBJECT must be WANTED, not WHAT IT IS". Always false.
  bool refuse(const Node& node, std::string_view wanted);
  /// `key`: the member of the current value that the error is about, if any.
  Diagnostic& error(Span span, std::string_view name, std::string message, std::string_view key = "");
  Diagnostics& diagnostics() { return diagnostics_; }

  /// Keys that may be left out, although their tables require them.
  std::vector<std::string_view> excused_keys;

  /// The top-level keys below which something could not be read.
  const Words& damaged() const { return damaged_; }

  // Each leaves `out` as it was and reports, if `node` does not suit. Numbers and booleans may be given as text.
  bool read(const Node& node, std::string& out, const Rules& rules);
  bool read(const Node& node, bool& out, const Rules& rules);
  bool read(const Node& node, int& out, const Rules& rules);
  bool read(const Node& node, double& out, const Rules& rules);
  /// A mapping of anything.
  bool read(const Node& node, Node& out, const Rules& rules);

 private:
  bool check_range(const Node& node, double value, const Rules& rules);

  Diagnostics& diagnostics_;
  std::string_view document_;
  std::vector<const Node*> path_;
  Words damaged_;
};

/// The key of `member` as it stands in its file, which a rewrite of the tree may since have changed.
std::string written_key(const Node& member);

/// Warns that nothing acts on `member`.
Diagnostic& warn_unused(Diagnostics& diagnostics, const Node& member, std::string_view reason = "");

}  // namespace srtctl::yaml
