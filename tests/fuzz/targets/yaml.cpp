#include "srtctl/yaml/write.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

Words yaml_seeds(const Path&) {
  return {
      "--- --- [a]\n",
      "[at: -]\n",
      "empty: &e\n*e : 1\n",
      "NULL: \"\\x7f\"\n",
      "[.nan, {a: .NaN}]\n",
      "key name: some words  # a remark\nlist:\n  - one\n  - {ab: cd, ef: [12, 0.5e+3, ~, null]}\n\n# last\n",
      "base: &anchor\n  flag: yes\n  when: 1:30:00\ncopy: *anchor\nmore:\n  <<: [*anchor]\n  size: 0x1F\n",
      "text: |2-  # header\n    first line\n\n   second\nfolded: >+\n  one two\n  three\n\nend: !!str 007\n",
      "%YAML 1.1\n---\n? long key\n: \"say \\\"hi\\\" \\x41bc \\u00e9\\\n  next\"\n'it''s': 'two\n  lines'\n...\n",
      "- - nested\r\n  - é ü\r\n- plain words\r\n  go on\r\n- &a1 !!int 1_000\r\n- [*a1, url://x/y?z=(1), -.inf]\r\n"};
}

void require_spans_in_source(const yaml::Node& node) {
  require(!node.span || node.span.end() <= node.span.source->text.size(), "a span lies in its source");
  for (const yaml::Node& child : node.children) require_spans_in_source(child);
}

void require_reads_back(const std::string& written, const yaml::Node& tree) {
  Diagnostics diagnostics;
  const auto again = yaml::parse({"out.yaml", written}, diagnostics);
  require(again && same_value(again->root, tree), "this reads back as the tree that was written:\n" + written);
}

void check_yaml(std::string_view input) {
  const std::string text(input);
  Diagnostics diagnostics;
  const auto document = yaml::parse({"in.yaml", text}, diagnostics);
  require(document.has_value() != diagnostics.has_errors(), "a refusal, and nothing else, has an error");
  require(render_text(diagnostics).empty() == diagnostics.items().empty(), "findings are shown");
  if (!document) return;
  require_spans_in_source(document->root);
  require_reads_back(yaml::write(document->root), document->root);
  require_reads_back(yaml::write(document->root, *document), document->root);
}

const Registration kYaml("yaml", {yaml_seeds, check_yaml});

}  // namespace
}  // namespace srtctl::fuzz
