#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace srtctl::yaml {

/// yaml-cpp spends about a thousand instructions on each character of a scalar. So it is given a text in which each run
/// of characters that mean nothing to YAML is one control byte, which valid input never has. The structure is the same.
class Abbreviation {
 public:
  explicit Abbreviation(std::string_view original);

  const std::string& text() const { return text_; }
  /// Where an offset into `text()` lies in the original.
  std::size_t original_offset(std::size_t offset) const;
  /// A scalar of `text()` in full. Its content starts at `start` in the original.
  std::string restored(std::string_view scalar, std::size_t start) const;

 private:
  struct Run {
    std::size_t offset;  // Of its byte in `text_`.
    std::size_t start;   // In the original.
    std::size_t length;
  };

  /// The parser asks in nearly rising order, so a walk from the last answer beats a search.
  std::vector<Run>::const_iterator first_run_from(std::size_t place, std::size_t Run::* key) const;

  std::string_view original_;
  std::string text_;
  std::vector<Run> runs_;
  mutable std::size_t cursor_ = 0;
};

}  // namespace srtctl::yaml
