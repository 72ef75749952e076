#include "srtctl/changelog/file.hpp"

#include "srtctl/changelog/entry.hpp"
#include "srtctl/changelog/text.hpp"
#include "srtctl/yaml/parts.hpp"

namespace srtctl::changelog {
namespace {

void check_bytes(File& file) {
  constexpr std::pair<std::string_view, std::string_view> kRefused[] = {{"\r", "a carriage return"},
                                                                        {"\t", "a tab"},
                                                                        {"\xc2\x85", "the line break U+0085"},
                                                                        {"\u2028", "the line break U+2028"},
                                                                        {"\u2029", "the line break U+2029"}};
  const std::string& text = file.text();
  const std::size_t windows_end = text.find("\r\n");
  if (windows_end != std::string::npos) {
    file.faults
        .error(file.line_at(windows_end), "changelog-bytes",
               "the changelog has CRLF line ends, and cannot hold a carriage return")
        .help("save it with LF line ends; `srtctl changelog fix --base REF` does");
  }
  for (const auto& [bytes, name] : kRefused) {
    if (bytes == "\r" && windows_end != std::string::npos) continue;
    if (const std::size_t at = text.find(bytes); at != std::string::npos) {
      file.faults.error(file.line_at(at), "changelog-bytes", "the changelog cannot hold {}", name)
          .help("use spaces, and save the file with LF line ends");
    }
  }
  if (!text.empty() && !text.ends_with('\n'))
    file.faults.error(file.line_at(text.size()), "changelog-bytes", "the last line has no newline").help("add one");
}

void check_starts(File& file) {
  const std::vector<std::size_t> starts = entry_starts(file.text());
  if (starts.size() == file.entries.size()) return;
  std::size_t i = 0;
  while (i < std::min(starts.size(), file.entries.size()) &&
         line_start(file.text(), file.entries[i].span.offset) == starts[i])
    ++i;
  file.faults.error(i < file.entries.size() ? file.entries[i].span : file.line_at(starts[i]), "changelog-layout",
                    "each entry, and nothing else, must start with the unindented line `{}`", kEntryStart);
}

}  // namespace

Span File::line_at(std::size_t offset) const {
  const std::size_t start = line_start(text(), offset);
  return {source.get(), static_cast<std::uint32_t>(start),
          static_cast<std::uint32_t>(line_end(text(), offset) - start)};
}

File read_changelog(Source source) {
  File file{.source = std::make_shared<const Source>(source)};
  check_bytes(file);
  auto document = yaml::parse_in_parts(std::move(source), file.faults);
  for (Diagnostic& finding : file.faults.items()) {
    if (std::exchange(finding.severity, Severity::error) == Severity::warning)
      finding.help("remove one, or start the second entry with `- config-keys:`");
  }
  if (!document) return file;
  if (!document->root.is_list() && !document->root.is_null()) {
    file.faults.error(document->root.span, "wrong-type", "the changelog must be a list of entries");
    return file;
  }
  file.document = std::make_shared<const yaml::Document>(*std::move(document));
  file.entries = file.document->root.children;
  check_starts(file);
  for (const yaml::Node& entry : file.entries) check_entry(entry, file.faults);
  return file;
}

File read_earlier(Source source, const File& later) {
  const std::string_view text = source.text;
  if (later.faults.has_errors() || !text.ends_with('\n') || !later.text().starts_with(text))
    return read_changelog(std::move(source));
  const std::size_t count = entry_starts(text).size();
  const std::size_t next = later.text().find_first_not_of('\n', text.size());
  const bool ends_between_entries =
      next == std::string::npos ||
      (count < later.entries.size() && line_start(later.text(), later.entries[count].span.offset) == next);
  if (!ends_between_entries) return read_changelog(std::move(source));
  return {.source = std::make_shared<const Source>(std::move(source)),
          .document = later.document,
          .entries = later.entries.first(count)};
}

std::string content_of(const yaml::Node& entry) {
  Json fields = to_json(entry);
  if (fields.is_object()) fields.edit_members().erase("pr-link");
  return dump_json(fields, {.sort_keys = true});
}

}  // namespace srtctl::changelog
