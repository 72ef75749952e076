#include "srtctl/cli/output_file.hpp"

#include "srtctl/base/sha256.hpp"

namespace srtctl::cli {
namespace {

constexpr std::string_view kDigestLineStart = "# srtctl wrote this file, and replaces it only while it matches ";

}  // namespace

std::string with_digest_line(std::string_view text) {
  constexpr std::size_t kDigits = 16;
  return fmt::format("{}{}{}\n", text, kDigestLineStart, sha256(text).substr(0, kDigits));
}

Result<> check_replaceable(const Arguments& arguments, const Path& file, std::string_view text) {
  if (arguments.has("--force") || size_of_file(file) == 0) return {};
  const std::string present = TRY(read_file(file));
  const std::string body = present.substr(0, present.rfind(kDigestLineStart));
  if (present == text || present == with_digest_line(body)) return {};
  return fail("{} exists with other content, which would be lost", file).help("move it away, or give --force");
}

}  // namespace srtctl::cli
