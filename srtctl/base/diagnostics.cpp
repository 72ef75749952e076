#include "srtctl/base/diagnostics.hpp"

#include <map>

namespace srtctl {

Diagnostic& Diagnostic::help(std::string text) {
  advice = std::move(text);
  return *this;
}

Diagnostic& Diagnostic::also(Span span, std::string label) {
  if (Location place = locate(span); span && place != where) {
    other = std::move(place);
    other_label = std::move(label);
  }
  return *this;
}

Diagnostic& Diagnostics::add(Severity severity, Span span, std::string_view name, std::string message) {
  if (items_.size() >= kMaxOfOneSeverity && count(severity) >= kMaxOfOneSeverity) {
    thread_local Diagnostic dropped;
    return dropped;
  }
  return add({.severity = severity, .name = std::string(name), .message = std::move(message), .where = locate(span)});
}

void Diagnostics::merge(const Diagnostics& more, const std::string& variant) {
  for (const Diagnostic& finding : more.items_) {
    Diagnostic* known = find_where(items_, [&](const Diagnostic& item) {
      return item.where == finding.where && item.severity == finding.severity && item.message == finding.message;
    });
    Diagnostic& kept = known ? *known : add(finding);
    if (!variant.empty() && (kept.variants.empty() || kept.variants.back() != variant))
      kept.variants.push_back(variant);
  }
}

void Diagnostics::sort() {
  Words files;
  for (const Diagnostic& item : items_) add_once(files, item.where.file);
  std::ranges::stable_sort(items_, {}, [&](const Diagnostic& item) {
    return std::tuple(std::ranges::find(files, item.where.file), item.where.line, item.where.column);
  });
}

std::size_t Diagnostics::count(Severity severity) const {
  return std::ranges::count(items_, severity, &Diagnostic::severity);
}

const Diagnostic* Diagnostics::first_error() const { return find_by(items_, Severity::error, &Diagnostic::severity); }

Diagnostics new_findings(const Diagnostics& before, const Diagnostics& after) {
  const auto identity = [](const Diagnostic& finding) { return finding.name + "\n" + finding.message; };
  std::map<std::string, int> unmatched;
  for (const Diagnostic& finding : before.items()) ++unmatched[identity(finding)];
  Diagnostics added;
  for (const Diagnostic& finding : after.items()) {
    if (--unmatched[identity(finding)] < 0) added.add(finding);
  }
  return added;
}

std::string did_you_mean(std::string_view word, const std::vector<std::string_view>& candidates) {
  const auto meant = closest_match(word, candidates);
  return meant ? fmt::format("did you mean `{}`?", *meant) : "";
}

}  // namespace srtctl
