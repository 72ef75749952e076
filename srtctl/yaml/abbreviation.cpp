#include "srtctl/yaml/abbreviation.hpp"

#include "srtctl/base/source.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::yaml {
namespace {

constexpr char kRunByte = '\x01';

bool starts_run(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '/';
}

bool continues_run(char c) { return starts_run(c) || c == '-' || c == '.' || c == '=' || c == '(' || c == ')'; }

std::size_t run_end(std::string_view text, std::size_t at) {
  const auto joins_words = [&] { return text[at] == ' ' && at + 1 < text.size() && continues_run(text[at + 1]); };
  while (at < text.size() && (continues_run(text[at]) || joins_words())) ++at;
  return at;
}

/// The parser itself reads the names of anchors, aliases and tags, escapes, block headers and directives.
std::size_t verbatim_end(std::string_view text, std::size_t at) {
  const char c = text[at];
  if (c == '%' && (at == 0 || text[at - 1] == '\n')) return line_end(text, at);
  if (c == '&' || c == '*' || c == '!' || c == '\\' || c == '|' || c == '>')
    return std::min(text.find_first_of(" \t\n", at), text.size());
  return at + 1;
}

}  // namespace

Abbreviation::Abbreviation(std::string_view original) : original_(original) {
  if (contains(original, "\\x01") || contains(original, "\\u0001") || contains(original, "\\U00000001")) {
    text_ = original;
    return;
  }
  text_.reserve(original.size());
  std::size_t copied = 0;
  for (std::size_t at = 0, end = 0; at < original.size(); at = end) {
    const bool is_run = starts_run(original[at]);
    end = is_run ? run_end(original, at) : verbatim_end(original, at);
    if (!is_run || end - at == 1) continue;
    text_.append(original.substr(copied, at - copied));
    runs_.push_back({text_.size(), at, end - at});
    text_ += kRunByte;
    copied = end;
  }
  text_.append(original.substr(copied));
}

std::size_t Abbreviation::original_offset(std::size_t offset) const {
  const auto next = std::ranges::lower_bound(runs_, offset, {}, &Run::offset);
  if (next == runs_.begin()) return offset;
  const Run& before = next[-1];
  return before.start + before.length + (offset - before.offset - 1);
}

std::string Abbreviation::restored(std::string_view scalar, std::size_t start) const {
  std::string full;
  auto run = std::ranges::lower_bound(runs_, start, {}, &Run::start);
  for (std::size_t at = 0; run != runs_.end() && (at = scalar.find(kRunByte)) != std::string_view::npos; ++run) {
    full.append(scalar.substr(0, at)).append(original_.substr(run->start, run->length));
    scalar.remove_prefix(at + 1);
  }
  full.append(scalar);
  return full;
}

}  // namespace srtctl::yaml
