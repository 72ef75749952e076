#include "srtctl/changelog/additions.hpp"

#include "srtctl/process/git.hpp"

namespace srtctl::changelog {
namespace {

/// Returns the added lines. The lines above the first of them are replaced by empty lines, so that findings have their
/// true line numbers.
Result<std::string> added_text(const std::string& base, const std::string& head) {
  if (head.starts_with(base) && (base.empty() || base.ends_with('\n')))
    return std::string(std::ranges::count(base, '\n'), '\n') + head.substr(base.size());
  const std::string diff = TRY(process::git::diff(base, head));
  std::string added;
  std::optional<std::int64_t> lines_above;
  for (const std::string_view line : split_lines(diff)) {
    if (line.starts_with("@@")) {
      const std::string_view range = split(line, '+').at(1);
      lines_above = parse_integer(range.substr(0, range.find_first_of(", "))).value_or(1) - 1;
    } else if (lines_above && line.starts_with(' ')) {
      ++*lines_above;
    } else if (lines_above && line.starts_with('+')) {
      if (added.empty()) added.assign(*lines_above, '\n');
      added.append(line.substr(1)).push_back('\n');
    } else if (lines_above && line.starts_with('-') && !trim(line.substr(1)).empty()) {
      return fail("the change removes a line of the changelog: `{}`", printable(trim(line.substr(1))))
          .help("restore it: entries are only ever added");
    }
  }
  return added;
}

}  // namespace

Result<Additions> added_entries(const std::string& base, const Source& head, Diagnostics& diagnostics) {
  std::string text = replace_all(TRY(added_text(base, head.text)), "\r\n", "\n");
  // InferenceX's plans read a block scalar at the very end without its final newline.
  if (text.ends_with('\n')) text.pop_back();
  const auto document = yaml::parse({head.name, std::move(text)}, diagnostics);
  if (document && document->root.is_null())
    return fail("the change adds no entry to {}", head.name)
        .help("`srtctl changelog add` writes an entry; the entry counts once it is committed");
  if (!document || !document->root.is_list()) return fail("the lines added to {} are not a list of entries", head.name);
  Additions additions{document->source};
  for (const yaml::Node& entry : document->root.children) {
    if (check_entry(entry, diagnostics)) additions.entries.push_back(read_entry(entry));
  }
  if (additions.entries.size() < document->root.children.size()) return fail("a new entry is not valid");
  return additions;
}

}  // namespace srtctl::changelog
