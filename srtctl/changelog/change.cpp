#include "srtctl/changelog/change.hpp"

#include "srtctl/changelog/text.hpp"

namespace srtctl::changelog {
namespace {

constexpr const char* kOnlyAppend = "restore the old entries, and put new ones at the end: `srtctl changelog add` does";

constexpr const char* kFixHelp = "`srtctl changelog fix --base REF` mends this, and leaves the old entries alone";

/// Reports the new entries that stand among the old ones. Returns false, and reports nothing, if an old entry is gone.
bool report_misplaced_entries(const Change& change, Diagnostics& faults) {
  const auto& [base, head] = change;
  const char* help = new_blocks(base.text(), head.text()) ? kFixHelp : "move it to the end, with any comment on it";
  Diagnostics misplaced;
  std::size_t kept = 0;
  for (const yaml::Node& entry : head.entries) {
    const std::size_t below = base.entries.size() - kept;
    if (below == 0) break;
    if (content_of(entry) == content_of(base.entries[kept])) {
      ++kept;
      continue;
    }
    misplaced
        .error(head.line_at(entry.span.offset), "changelog-history",
               "this new entry stands above {} old {}, but new entries go at the end", below,
               below == 1 ? "one" : "ones")
        .help(help);
  }
  if (kept == base.entries.size()) faults.merge(misplaced);
  return kept == base.entries.size();
}

bool history_is_kept(const Change& change, Diagnostics& faults) {
  const auto& [base, head] = change;
  if (base.document == head.document) return true;
  for (std::size_t i = 0; i < base.entries.size(); ++i) {
    if (i < head.entries.size() && content_of(base.entries[i]) == content_of(head.entries[i])) continue;
    if (report_misplaced_entries(change, faults)) return false;
    faults
        .error(i < head.entries.size() ? head.entries[i].span : head.line_at(head.text().size() - 1),
               "changelog-history", "entry {} of the base has been changed, moved or removed", i + 1)
        .help(kOnlyAppend);
    return false;
  }
  return true;
}

void check_links(const Change& change, const Links& links, Diagnostics& faults) {
  for (const std::size_t i : change.corrections()) {
    const yaml::Node& link = change.head.entries[i]["pr-link"];
    if (links.are_checked && !links.is_canonical(link.text)) {
      faults.error(link.span, "changelog-link", "an old link can only become that of a pull request, not `{}`",
                   link.text);
    }
    if (!change.additions().empty()) {
      faults.error(link.span, "changelog-history", "one change cannot both correct an old link and add entries")
          .help("correct the link in a pull request of its own");
    }
  }
  const std::vector<std::string_view> blocks = blocks_of(change.head.text());
  for (const std::size_t i : change.additions()) {
    const yaml::Node& link = change.head.entries[i]["pr-link"];
    if (!link.is_text()) continue;
    if (!links.suits_new_entry(link.text)) {
      faults.error(link.span, "changelog-link", "`{}` is neither this pull request's link nor a placeholder", link.text)
          .help(fmt::format("write `pr-link: {}`", links.own()));
    } else if (blocks.size() == change.head.entries.size()) {
      // `link` and `merge` rewrite that one line.
      const auto relinked = with_link(blocks[i], blocks[i], link.text);
      if (!relinked ||
          contains(Span{link.span.source, link.key_span.offset, link.span.end() - link.key_span.offset}.text(), "\n"))
        faults.error(link.place(), "changelog-layout", "`pr-link` must be one line, indented by two spaces");
    }
  }
}

void report_changed_bytes(const Change& change, std::size_t offset, Diagnostics& faults) {
  const bool can_be_fixed = new_blocks(change.base.text(), change.head.text()).has_value();
  faults
      .error(change.head.line_at(offset), "changelog-history", "the base's text has changed here, if only in spacing{}",
             can_be_fixed ? ": blank lines, line ends or a byte-order mark" : "")
      .help(can_be_fixed ? kFixHelp : kOnlyAppend);
}

void check_added_bytes(const Change& change, Diagnostics& faults) {
  const std::string& before = change.base.text();
  const std::string_view after = change.head.text();
  const std::size_t kept = std::ranges::mismatch(before, after).in1 - before.begin();
  if (kept < before.size() || (change.additions().empty() && kept < after.size()))
    return report_changed_bytes(change, kept, faults);
  const auto refuse = [&](std::size_t offset, std::string_view message) {
    faults.error(change.head.line_at(offset), "changelog-layout", "{}", message).help(kFixHelp);
  };
  constexpr std::string_view kOneEmptyLine = "a new entry must follow exactly one empty line, and nothing else";
  bool is_first = true;
  for (const std::size_t start : entry_starts(after)) {
    if (start < kept) continue;
    const std::string_view above = after.substr(0, start);
    const bool is_set_off = std::exchange(is_first, false) ? above.substr(kept) == separator_after(before)
                                                           : above.ends_with("\n\n") && !above.ends_with("\n\n\n");
    if (!is_set_off) refuse(start, kOneEmptyLine);
  }
  if (!is_first && after.ends_with("\n\n")) refuse(after.size() - 1, "the file must not end with an empty line");
}

void check_corrected_bytes(const Change& change, Diagnostics& faults) {
  const std::vector<std::string_view> before = split(change.base.text(), '\n');
  const std::vector<std::string_view> after = split(change.head.text(), '\n');
  std::size_t allowed = change.corrections().size();
  for (std::size_t i = 0; i < after.size(); ++i) {
    const bool is_last = i + 1 == after.size();
    if (i < before.size() && before[i] == after[i] && (!is_last || before.size() == after.size())) continue;
    if (i < before.size() && before[i].starts_with(kLinkStart) && after[i].starts_with(kLinkStart) && allowed-- > 0)
      continue;
    return report_changed_bytes(change, after[i].data() - change.head.text().data(), faults);
  }
}

}  // namespace

Change Change::read(Source base, Source head) {
  File later = read_changelog(std::move(head));
  File earlier = read_earlier(std::move(base), later);
  return {std::move(earlier), std::move(later)};
}

std::vector<std::size_t> Change::corrections() const {
  std::vector<std::size_t> positions;
  for (std::size_t i = 0; i < std::min(base.entries.size(), head.entries.size()); ++i) {
    if (base.entries[i]["pr-link"].text != head.entries[i]["pr-link"].text) positions.push_back(i);
  }
  return positions;
}

Diagnostics change_faults(const Change& change, const Links& links) {
  Diagnostics faults;
  if (!change.base.document || !change.head.document || !history_is_kept(change, faults)) return faults;
  check_links(change, links, faults);
  // Line ends are a fault of the file itself, and would make every line look changed.
  if (contains(change.head.text(), "\r\n") && !contains(change.base.text(), "\r\n")) return faults;
  if (change.corrections().empty()) {
    check_added_bytes(change, faults);
  } else if (change.additions().empty()) {
    check_corrected_bytes(change, faults);
  }
  return faults;
}

Diagnostics all_faults(const Change& change, const Links& links) {
  Diagnostics faults = new_findings(change.head.faults, change.base.faults);
  for (Diagnostic& fault : faults.items()) fault.message += " (in the base)";
  faults.merge(change.head.faults);
  faults.merge(change_faults(change, links));
  return faults;
}

}  // namespace srtctl::changelog
