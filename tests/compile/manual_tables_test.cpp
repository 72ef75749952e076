// Tables of the manual that are made from the program's own vocabularies.

#include "srtctl/base/environment.hpp"
#include "srtctl/record/events.hpp"
#include "srtctl/record/faults.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

/// The table of `page` that starts with the line `heading` must have just these rows.
void expect_table(std::string_view page, std::string_view heading, const std::string& rows) {
  const Path file = source_root() / "docs" / page;
  std::string text = must(read_file(file));
  const std::size_t at = text.find(heading);
  ASSERT_NE(at, std::string::npos) << heading;
  const std::size_t first = text.find("|\n", text.find("|---", at)) + 2;
  const std::size_t length = std::min(text.find("\n\n", first - 1), text.size() - 1) + 1 - first;
  if (environment_variable("SRTCTL_REWRITE_GOLDEN").empty()) {
    EXPECT_EQ(text.substr(first, length), rows) << file << ": run tests/compile/regenerate";
  } else {
    must(write_file(file, text.replace(first, length, rows)));
  }
}

}  // namespace

TEST(Golden, TheManualListsEachFault) {
  std::string rows;
#define ADD_ROW(fault, retry, meaning) \
  rows += fmt::format("| `{}` | {} | {} |\n", record::FaultKind(record::Fault::fault).to_text(), retry, meaning);
  SRTCTL_FOR_EACH_FAULT(ADD_ROW)
  expect_table("troubleshooting.md", "| Kind | Retry |", rows);
}

TEST(Golden, TheManualListsEachEvent) {
  std::string rows;
  for (const record::EventEntry& event : record::event_table())
    rows += fmt::format("| `{}` | {} |\n", name_of(event.type), event.meaning);
  expect_table("formats.md", "| Type | Meaning |", rows);
}

}  // namespace srtctl::test
