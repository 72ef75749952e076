#include "srtctl/yaml/parse.hpp"

#include "srtctl/yaml/tree_builder.hpp"

namespace srtctl::yaml {
namespace {

/// The offset of the first byte that is not printable UTF-8.
std::optional<std::size_t> first_bad_byte(std::string_view text) {
  for (std::size_t i = 0; i < text.size();) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool is_control = (byte < ' ' && byte != '\n' && byte != '\t' && byte != '\r') || byte == 0x7f;
    const std::size_t length = byte < 0x80 ? 1 : utf8_sequence_length(text.substr(i));
    if (is_control || length == 0) return i;
    i += length;
  }
  return std::nullopt;
}

void end_lines_with_newlines(std::string& text) {
  for (std::size_t i = 0; (i = text.find('\r', i)) != std::string::npos; ++i) {
    if (text[i + 1] != '\n') text[i] = '\n';
  }
}

}  // namespace

std::optional<Document> parse(Source source, Diagnostics& diagnostics) {
  end_lines_with_newlines(source.text);
  const auto owned = std::make_shared<const Source>(std::move(source));
  const auto too_large = [&](std::string message) {
    diagnostics.add(Severity::error, {}, "input-too-large", std::move(message)).where.file = owned->name;
    return std::nullopt;
  };
  if (owned->text.size() > kMaxBytes)
    return too_large(fmt::format("this is longer than {} MiB", kMaxBytes / kMebibyte));
  // Between brackets, yaml-cpp reads ahead without bound and keeps 250 bytes for each comma or bracket. So their number
  // is limited before parsing.
  const auto is_flow_mark = [](char c) { return c == ',' || c == '[' || c == '{' || c == ']' || c == '}'; };
  if (owned->text.size() > kMaxValues && std::ranges::count_if(owned->text, is_flow_mark) > std::ptrdiff_t{kMaxValues})
    return too_large(fmt::format("this has more than {} brackets and commas", kMaxValues));
  if (const auto offset = first_bad_byte(owned->text)) {
    diagnostics
        .error({owned.get(), static_cast<std::uint32_t>(*offset), 1}, "yaml-encoding",
               "the byte 0x{:02x} is not UTF-8 text", static_cast<unsigned char>(owned->text[*offset]))
        .help("save the file as UTF-8, without control characters");
    return std::nullopt;
  }
  auto root = build_tree(*owned, diagnostics);
  if (!root) return std::nullopt;
  if (!root->span) root->span = {owned.get()};
  return Document{owned, *std::move(root)};
}

std::optional<Source> read_source(const Path& file, Diagnostics& diagnostics) {
  auto text = read_file(file, kMaxBytes);
  if (text) return Source{file.native(), *std::move(text)};
  diagnostics.error({}, "unreadable-file", "{}", text.error().message).where.file = file.native();
  return std::nullopt;
}

std::optional<Document> parse_file(const Path& file, Diagnostics& diagnostics) {
  auto source = read_source(file, diagnostics);
  return source ? parse(*std::move(source), diagnostics) : std::nullopt;
}

}  // namespace srtctl::yaml
