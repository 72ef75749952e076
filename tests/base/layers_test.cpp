#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Architecture, AFolderIncludesOnlyFoldersInLowerRows) {
  const std::vector<Words> rows = {
      {"base"},
      {"yaml", "net", "process"},
      {"record"},
      {"plan"},
      {"power", "cluster"},
      {"recipe", "launch", "node", "bundle", "results"},
      {"bench", "matrix", "report"},
      {"inferencex", "sim"},
      {"compile"},
      {"job", "rows", "site", "changelog"},
      {"sweep", "ci"},
      {"cli"},
  };
  const auto row_of = [&](std::string_view folder) {
    return std::ranges::find_if(rows, [&](const Words& row) { return has(row, folder); });
  };
  const Path source = source_root() / "srtctl";
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source)) {
    const Path file = entry.path().lexically_relative(source);
    if (!file.has_parent_path() || !is_one_of(file.extension().native(), {".cpp", ".hpp"})) continue;
    const std::string folder = *file.begin();
    ASSERT_NE(row_of(folder), rows.end()) << folder << " has no row";
    const std::string text = must(read_file(entry.path()));
    for (const std::string_view line : split_lines(text)) {
      if (!line.starts_with("#include \"srtctl/")) continue;
      const std::string_view included = split(line, '/')[1];
      EXPECT_TRUE(included == folder || row_of(included) < row_of(folder)) << file << ": " << line;
    }
  }
}

}  // namespace srtctl::test
