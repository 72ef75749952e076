#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/source.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl {

BOOST_DEFINE_ENUM_CLASS(Severity, warning, error)

/// A finding at a position in something that the user wrote.
struct Diagnostic {
  Severity severity = Severity::error;
  std::string name;  // Stable, and explained in the manual: "unknown-field".
  std::string message;
  Location where;
  std::string advice;
  std::optional<Location> other;  // For a conflict, the position of the other side.
  std::string other_label;
  Words variants;  // The recipe's variants that the finding concerns, if the file has variants.

  Diagnostic& help(std::string text);
  Diagnostic& also(Span span, std::string label);
};

/// Collects findings, so that one pass reports every independent one.
class Diagnostics {
 public:
  /// Further findings are dropped. Nobody would read them, and locating each one takes a pass over its file.
  static constexpr std::size_t kMaxOfOneSeverity = 1000;

  /// The returned reference is valid until the next finding is added.
  Diagnostic& add(Severity severity, Span span, std::string_view name, std::string message);
  Diagnostic& add(Diagnostic diagnostic) { return items_.emplace_back(std::move(diagnostic)); }

  template <class... Args>
  Diagnostic& error(Span span, std::string_view name, fmt::format_string<Args...> format, Args&&... args) {
    return add(Severity::error, span, name, fmt::format(format, std::forward<Args>(args)...));
  }
  template <class... Args>
  Diagnostic& warning(Span span, std::string_view name, fmt::format_string<Args...> format, Args&&... args) {
    return add(Severity::warning, span, name, fmt::format(format, std::forward<Args>(args)...));
  }

  /// Adds the findings of `more` that are not here yet. Each finding of `more` is marked with `variant`, even if it was
  /// here already.
  void merge(const Diagnostics& more, const std::string& variant = "");
  /// Sorts by position. Files stay in the order of their first finding.
  void sort();

  std::size_t count(Severity severity) const;
  const Diagnostic* first_error() const;
  bool has_errors() const { return first_error() != nullptr; }

  const std::vector<Diagnostic>& items() const { return items_; }
  std::vector<Diagnostic>& items() { return items_; }

 private:
  std::vector<Diagnostic> items_;
};

/// The findings of `after` that `before` does not have. A finding is not new if it has only moved, within its file or
/// to another file.
Diagnostics new_findings(const Diagnostics& before, const Diagnostics& after);

/// "did you mean `x`?", or nothing if no candidate is close.
std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates);

/// Renders findings for people: the position, the line with carets under it, and the help.
std::string render_text(const Diagnostics& diagnostics, bool colour = false);
/// Renders findings as workflow commands, which GitHub shows beside the lines of a pull request.
std::string render_github(const Diagnostics& diagnostics);
Json to_json(const Diagnostics& diagnostics);

}  // namespace srtctl
