#include "srtctl/changelog/rewrite.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

/// An input is a changelog, what main appends to it, and what a branch appends, with a `@` between them.
Words changelog_seeds(const Path&) {
  return {R"(- config-keys:
    - one
  description:
    - "First"
  pr-link: https://github.com/a/b/pull/1
@
- config-keys: [two-*]
  description: [Second]  # A remark.
  pr-link: https://github.com/a/b/pull/2
@
- config-keys:
    - three
  description:
    - |
      Third,

      in parts
  pr-link: XXX
  evals-only: true

- config-keys: [four]
  description: ['It''s']
  pr-link: "XXX"
)",
          "@@- config-keys: [a]\n  description: [b]\n  pr-link: XXX\n"};
}

Words contents_of(const changelog::File& file) {
  Words contents;
  for (const yaml::Node& entry : file.entries) contents.push_back(changelog::content_of(entry));
  return contents;
}

void check_description_reads_back(std::string_view text) {
  const changelog::Entry entry{.config_keys = {"key"}, .description = {printable(text)}, .pr_link = "XXX"};
  Diagnostics faults;
  const auto written = changelog::with_entry(changelog::read_changelog({"c.yaml", ""}), entry, faults);
  if (!written) return;
  const changelog::File file = changelog::read_changelog({"c.yaml", *written});
  require(file.entries.size() == 1 && changelog::read_entry(file.entries[0]).description == entry.description,
          "a new entry reads back:\n" + *written);
}

void check_changelog(std::string_view input) {
  check_description_reads_back(input.substr(input.size() - std::min<std::size_t>(input.size(), 20)));
  std::vector<std::string_view> parts = split(input, '@');
  parts.resize(3);
  const std::string base(parts[0]);
  const auto branch = changelog::Change::read({"c.yaml", base}, {"c.yaml", base + std::string(parts[2])});
  const changelog::File base_alone = changelog::read_changelog({"c.yaml", base});
  require(base_alone.faults.has_errors() == branch.base.faults.has_errors() &&
              contents_of(base_alone) == contents_of(branch.base),
          "an earlier version reads as it does by itself");

  const changelog::File main = changelog::read_changelog({"c.yaml", base + std::string(parts[1])});
  Diagnostics faults;
  const auto merged =
      changelog::merge_into(main, branch, {.repo = "a/b", .number = 3}, changelog::Strictness::forgiving, faults);
  if (!merged || branch.head.faults.has_errors() || branch.additions().empty()) return;
  require(merged->starts_with(main.text()), "a merge only appends");
  const Words kept = contents_of(changelog::read_changelog({"c.yaml", *merged}));
  for (const std::size_t added : branch.additions()) {
    require(has(kept, changelog::content_of(branch.head.entries[added])), "a merge loses no entry:\n" + *merged);
  }
}

const Registration kChangelog("changelog", {changelog_seeds, check_changelog, 500});

}  // namespace
}  // namespace srtctl::fuzz
