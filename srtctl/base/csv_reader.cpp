#include "srtctl/base/csv_reader.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <bit>
#include <climits>
#include <cstring>

namespace srtctl {
namespace {

/// Looks at eight bytes at once, and sets the top bit of each byte that is a comma. Cells are so short that calling
/// memchr would be slower.
std::uint64_t commas_at(const char* bytes) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  constexpr std::uint64_t kLowBits = 0x7f * kEachByte;
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  word ^= ',' * kEachByte;
  return ~(((word & kLowBits) + kLowBits) | word | kLowBits);
}

}  // namespace

Result<CsvReader> CsvReader::open(const Path& file) {
  constexpr std::size_t kLongestRecord = kMebibyte / 4;
  CsvReader reader;
  reader.file_ = TRY(open_file(file, O_RDONLY | O_NONBLOCK));
  reader.buffer_.resize(kLongestRecord);
  return reader;
}

CsvReader CsvReader::of_text(std::string_view text) {
  CsvReader reader;
  reader.buffer_ = text;
  reader.filled_ = text.size();
  reader.next_quote_ = text.find('"');
  reader.at_end_ = true;
  return reader;
}

bool CsvReader::next() {
  do {
    const std::string_view held(buffer_.data(), filled_);
    const std::string_view rest = held.substr(position_);
    const std::size_t line_end = std::min(rest.find('\n'), rest.size());
    std::size_t length = 0;
    if (next_quote_ < position_ + line_end) {
      length = split_quoted(rest);
      next_quote_ = held.find('"', position_ + length);
    } else if (line_end < rest.size() || at_end_) {
      split_plain(rest.substr(0, line_end));
      length = std::min(line_end + 1, rest.size());
    }
    if (length > 0) {
      position_ += length;
      ++line_;
      return true;
    }
  } while (refill());
  return false;
}

void CsvReader::skip_past(std::size_t byte) {
  cut_short_ = ::lseek(file_.get(), static_cast<off_t>(byte), SEEK_SET) < 0;
  buffer_offset_ = byte;
  position_ = filled_ = next_quote_ = 0;
  at_end_ = false;
  next();
}

bool CsvReader::refill() {
  if (at_end_ || cut_short_) return false;
  std::memmove(buffer_.data(), buffer_.data() + position_, filled_ - position_);
  buffer_offset_ += position_;
  filled_ -= std::exchange(position_, 0);
  const ssize_t count = TEMP_FAILURE_RETRY(::read(file_.get(), buffer_.data() + filled_, buffer_.size() - filled_));
  cut_short_ = count < 0 || filled_ == buffer_.size();
  if (cut_short_) return false;
  at_end_ = count == 0;
  filled_ += count;
  next_quote_ = std::string_view(buffer_.data(), filled_).find('"');
  return true;
}

[[gnu::flatten]] void CsvReader::split_plain(std::string_view line) {
  cells_.clear();
  if (line.ends_with('\r')) line.remove_suffix(1);
  if (line.empty()) return;
  std::size_t start = 0;
  const auto end_cell = [&](std::size_t end) {
    cells_.emplace_back(line.data() + start, end - start);
    start = end + 1;
  };
  std::size_t at = 0;
  for (; at + sizeof(std::uint64_t) <= line.size(); at += sizeof(std::uint64_t)) {
    for (std::uint64_t commas = commas_at(line.data() + at); commas != 0; commas &= commas - 1)
      end_cell(at + std::countr_zero(commas) / CHAR_BIT);
  }
  for (; at < line.size(); ++at) {
    if (line[at] == ',') end_cell(at);
  }
  end_cell(line.size());
}

std::size_t CsvReader::split_quoted(std::string_view text) {
  unquoted_.assign(1, "");
  bool quoted = false;
  std::size_t cell_start = 0;
  std::size_t at = 0;
  for (; at < text.size() && (quoted || text[at] != '\n'); ++at) {
    const std::string_view rest = text.substr(at);
    if (quoted && rest.starts_with("\"\"")) {
      unquoted_.back() += text[++at];
    } else if (rest[0] == '"' && (quoted || at == cell_start)) {
      quoted = !quoted;
    } else if (rest[0] == ',' && !quoted) {
      unquoted_.emplace_back();
      cell_start = at + 1;
    } else if (quoted || !rest.starts_with("\r\n")) {
      unquoted_.back() += rest[0];
    }
  }
  if (at == text.size() && !at_end_) return 0;
  cells_.assign(unquoted_.begin(), unquoted_.end());
  return std::min(at + 1, text.size());
}

}  // namespace srtctl
