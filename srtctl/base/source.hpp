#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace srtctl {

/// A text that the user wrote: a file, or the argument of a flag.
struct Source {
  std::string name;
  std::string text;
};

/// A range of bytes in a Source, which must outlive the Span. A value that the user did not write has no source.
struct Span {
  const Source* source = nullptr;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;

  explicit operator bool() const { return source != nullptr; }
  std::uint32_t end() const { return offset + length; }
  std::string_view text() const;
  bool operator==(const Span&) const = default;
};

/// A Location keeps only an excerpt of a long line. These constants give the excerpt's length, and how far before the
/// column it may start.
constexpr int kExcerptLength = 160;
constexpr int kExcerptLead = 79;

/// The position of a span as people count it. Unlike a Span, it does not need the Source. Lines and columns start at 1,
/// and columns count characters.
struct Location {
  std::string file;
  int line = 0;  // 0 means the whole file.
  int column = 0;
  int width = 0;
  std::string line_text;  // Credentials are masked.

  bool operator==(const Location&) const = default;
};

Location locate(Span span);

/// The offset at which the line that holds `offset` starts.
std::size_t line_start(std::string_view text, std::size_t offset);
/// The offset of that line's newline, or of the end of the text.
std::size_t line_end(std::string_view text, std::size_t offset);

}  // namespace srtctl
