#include "srtctl/changelog/rewrite.hpp"

#include <set>

#include "srtctl/changelog/text.hpp"

namespace srtctl::changelog {
namespace {

Result<> require_none(const Diagnostics& found, Diagnostics& faults) {
  faults.merge(found);
  if (found.has_errors()) return fail("the changelog breaks its rules");
  return {};
}

Result<std::string> checked_successor(const File& before, std::string text, const Links& links, Diagnostics& faults) {
  TRY(require_none(all_faults({before, read_changelog({before.source->name, text})}, links), faults));
  return text;
}

Result<std::string> with_link_at(const std::string& text, std::size_t position, const std::string& link) {
  auto changed = with_link(text, blocks_of(text).at(position), link);
  if (!changed) return fail("entry {} has no line that starts `{}`", position + 1, kLinkStart);
  return *std::move(changed);
}

/// Returns the head with exactly one empty line around each entry that it adds.
File respaced(const Change& change) {
  const std::string& base = change.base.text();
  if (!change.head.text().starts_with(base)) return change.head;
  const std::string_view added = std::string_view(change.head.text()).substr(base.size());
  if (!trim(added).starts_with(kEntryStart)) return change.head;
  const std::vector<std::string_view> blocks = blocks_of(added);
  const std::string text = with_blocks(base, {blocks.begin(), blocks.end()});
  return text == change.head.text() || blocks.empty() ? change.head : read_changelog({change.head.source->name, text});
}

Result<std::string> with_additions(const File& main, const Change& branch, const Links& links) {
  // A new entry that repeats an old one asks for a new run. It is dropped only if main has just gained the same entry.
  std::multiset<std::string> gained;
  for (const yaml::Node& entry : main.entries) gained.insert(content_of(entry));
  for (const yaml::Node& entry : branch.base.entries) gained.extract(content_of(entry));
  const std::vector<std::string_view> blocks = blocks_of(branch.head.text());
  Words kept;
  for (const std::size_t i : branch.additions()) {
    if (gained.extract(content_of(branch.head.entries[i]))) continue;
    kept.emplace_back(blocks[i]);
    if (links.number) kept.back() = TRY(with_link_at(kept.back(), 0, links.own()));
  }
  return with_blocks(main.text(), kept);
}

Result<std::size_t> position_in(const File& main, const yaml::Node& entry, std::size_t position,
                                Strictness strictness) {
  const std::string content = content_of(entry);
  if (position < main.entries.size() && content_of(main.entries[position]) == content) return position;
  const auto found = std::ranges::find(main.entries, content, content_of);
  if (strictness == Strictness::exact || std::ranges::count(main.entries, content, content_of) != 1)
    return fail("main has moved or changed entry {}, whose link this branch corrects", position + 1);
  return found - main.entries.begin();
}

Result<std::string> with_corrections(const File& main, const Change& branch, Strictness strictness) {
  std::string text = main.text();
  for (const std::size_t i : branch.corrections()) {
    const std::size_t position = TRY(position_in(main, branch.base.entries[i], i, strictness));
    const std::string& present = main.entries[position]["pr-link"].text;
    const std::string& wanted = branch.head.entries[i]["pr-link"].text;
    if (present == wanted) continue;
    if (present != branch.base.entries[i]["pr-link"].text)
      return fail("main gives entry {} the link `{}`, and this branch `{}`", i + 1, present, wanted);
    text = TRY(with_link_at(text, position, wanted));
  }
  return text;
}

}  // namespace

Result<std::string> with_entry(const File& file, const Entry& entry, Diagnostics& faults) {
  return checked_successor(file, with_blocks(file.text(), {format_entry(entry)}), {.are_checked = false}, faults);
}

Result<std::string> with_own_links(const Change& change, const Links& links, Diagnostics& faults) {
  TRY(require_none(all_faults(change, links), faults));
  std::string text = change.head.text();
  for (const std::size_t i : change.additions()) {
    if (links.is_placeholder(change.head.entries[i]["pr-link"].text)) text = TRY(with_link_at(text, i, links.own()));
  }
  return text == change.head.text() ? text : checked_successor(change.base, text, links, faults);
}

Result<std::string> with_additions_tidied(const File& base, std::string_view head, Diagnostics& faults) {
  const auto added = new_blocks(base.text(), replace_all(head, "\r\n", "\n"));
  if (!added) return fail(added.error()).help("restore it by hand: only new entries and spacing are mended");
  const Change tidied{base, read_changelog({base.source->name, with_blocks(base.text(), *added)})};
  TRY(require_none(new_findings(base.faults, tidied.head.faults), faults));
  TRY(require_none(change_faults(tidied, {.are_checked = false}), faults));
  return tidied.head.text();
}

Result<std::string> merge_into(const File& main, Change branch, const Links& links, Strictness strictness,
                               Diagnostics& faults) {
  if (strictness == Strictness::forgiving) branch.head = respaced(branch);
  TRY(require_none(all_faults(branch, links), faults));
  TRY(require_none(main.faults, faults));
  const std::string text = TRY(branch.additions().empty() ? with_corrections(main, branch, strictness)
                                                          : with_additions(main, branch, links));
  if (text == main.text() && strictness == Strictness::exact)
    return fail("this branch has nothing for the changelog that main lacks").help("take main's version of the file");
  return checked_successor(main, text, links, faults);
}

}  // namespace srtctl::changelog
