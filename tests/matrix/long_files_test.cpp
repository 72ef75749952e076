#include "srtctl/yaml/parts.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(LongFiles, ReadInPartsAsTheyDoWhole) {
  const auto lines = [](std::string_view name) {
    std::string text;
    for (int i = 0; i < 1000; ++i) text += fmt::format("{}{}:\n  list: [1, two]\n  text: |\n    a block\n\n", name, i);
    return text;
  };
  const std::string first = lines("a");
  const std::string second = lines("b");
  const auto read = [](auto parse, const std::string& text) {
    Diagnostics findings;
    const auto document = parse({"file", text}, findings);
    if (!document) return render_text(findings);
    const Location last = locate(document->root.children.back().place());
    return fmt::format("{}{} {} {}", render_text(findings), dump_json(to_json(document->root)), last.line,
                       last.line_text);
  };
  for (const std::string& text :
       {first + second, "\xef\xbb\xbf---\n" + first, replace_all(first, "\n", "\r\n"), first + "a0: again\n",
        "x: &x 1\n" + first + "y: *x\n", "x: '" + first + "'\n" + second, first + "...\n" + second, first + "- item\n",
        first + "<<: {z: 1}\n" + second, first + "x: [\n"}) {
    EXPECT_TRUE(read(yaml::parse_in_parts, text) == read(yaml::parse, text)) << text.substr(0, 20) << text.size();
  }
}

}  // namespace srtctl::test
