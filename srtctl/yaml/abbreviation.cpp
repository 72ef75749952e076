#include "srtctl/yaml/abbreviation.hpp"

#include <array>
#include "srtctl/base/source.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::yaml {
namespace {

constexpr char kRunByte = '\x01';

enum class InRun : std::uint8_t { never, after_its_start, anywhere };

constexpr std::array<InRun, 256> kInRun = [] {
  std::array<InRun, 256> table{};
  for (const char c : std::string_view("-.=()")) table[c] = InRun::after_its_start;
  for (const char c : std::string_view("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_/"))
    table[c] = InRun::anywhere;
  return table;
}();

bool starts_run(char c) { return kInRun[static_cast<unsigned char>(c)] == InRun::anywhere; }
bool continues_run(char c) { return kInRun[static_cast<unsigned char>(c)] != InRun::never; }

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

std::vector<Abbreviation::Run>::const_iterator Abbreviation::first_run_from(std::size_t place,
                                                                            std::size_t Run::* key) const {
  while (cursor_ > 0 && runs_[cursor_ - 1].*key >= place) --cursor_;
  while (cursor_ < runs_.size() && runs_[cursor_].*key < place) ++cursor_;
  return runs_.begin() + static_cast<std::ptrdiff_t>(cursor_);
}

std::size_t Abbreviation::original_offset(std::size_t offset) const {
  const auto next = first_run_from(offset, &Run::offset);
  if (next == runs_.begin()) return offset;
  const Run& before = next[-1];
  return before.start + before.length + (offset - before.offset - 1);
}

std::string Abbreviation::restored(std::string_view scalar, std::size_t start) const {
  std::string full;
  auto run = first_run_from(start, &Run::start);
  for (std::size_t at = 0; run != runs_.end() && (at = scalar.find(kRunByte)) != std::string_view::npos; ++run) {
    full.append(scalar.substr(0, at)).append(original_.substr(run->start, run->length));
    scalar.remove_prefix(at + 1);
  }
  full.append(scalar);
  return full;
}

}  // namespace srtctl::yaml
