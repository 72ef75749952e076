#include <random>

#include "srtctl/yaml/parse.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

void list_values(const yaml::Node& node, std::string& out) {
  out += fmt::format("{} {} {}\n", node.key, node.key_span.offset, int(node.kind));
  if (node.is_scalar()) out += fmt::format("{} {}+{}\n", node.text, node.span.offset, node.span.length);
  for (const yaml::Node& child : node.children) list_values(child, out);
}

std::string outcome_of_parsing(const std::string& text) {
  Diagnostics diagnostics;
  const auto document = yaml::parse({"in.yaml", text}, diagnostics);
  std::string out = document ? "" : "refused";
  if (document) list_values(document->root, out);
  return out;
}

}  // namespace

TEST(Abbreviation, ChangesNeitherAValueNorAPositionNorAVerdict) {
  const Words pieces{"some words",
                     "key name: ",
                     "other_key: ",
                     "third: ",
                     "\n",
                     "\n",
                     "\n  ",
                     "\n    ",
                     "- ",
                     "\n- ",
                     " ",
                     ": ",
                     ", ",
                     "[",
                     "]",
                     "{",
                     "}",
                     "\"",
                     "'",
                     " # a remark",
                     "#",
                     "|\n  ",
                     ">-  # header words\n  ",
                     "&anchor ",
                     "*anchor",
                     "!!str ",
                     "\\n",
                     "null",
                     "1234",
                     "0.125",
                     "é",
                     "? ",
                     "\r\n",
                     "\t",
                     "---",
                     "(x)",
                     "ab",
                     "|2-\n    ",
                     "\\x41bc"};
  std::mt19937 random(1);
  int documents = 0;
  for (int round = 0; round < 6000; ++round) {
    std::string text = "first: ";
    for (std::size_t count = random() % 12; count > 0; --count) text += pieces[random() % pieces.size()];
    // A text that could hold the byte that stands for a run is parsed as it is.
    const std::string in_full = outcome_of_parsing("# \\x01\n" + text);
    ASSERT_EQ(outcome_of_parsing("# \\x02\n" + text), in_full) << text;
    documents += in_full == "refused" ? 0 : 1;
  }
  EXPECT_GT(documents, 1000);
}

}  // namespace srtctl::test
