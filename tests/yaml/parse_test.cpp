#include "srtctl/yaml/parse.hpp"

#include "srtctl/yaml/write.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

yaml::Document parsed(const std::string& text) {
  Diagnostics diagnostics;
  auto document = yaml::parse({"in.yaml", text}, diagnostics);
  if (!document) throw std::runtime_error(render_text(diagnostics));
  return *std::move(document);
}

std::string as_json(const std::string& text) { return dump_json(to_json(parsed(text).root), {.allow_nan = true}); }

Diagnostic first_finding(const std::string& text) {
  Diagnostics diagnostics;
  yaml::parse({"in.yaml", text}, diagnostics);
  return diagnostics.items().empty() ? Diagnostic{} : diagnostics.items().front();
}

}  // namespace

TEST(Yaml, TypesPlainScalarsAsPyYamlDoes) {
  const TextMap cases{
      {"n", "\"n\""},         {"None", "\"None\""},   {"yes", "true"},        {"Off", "false"},
      {"'true'", "\"true\""}, {"8_192", "8192"},      {"010", "8"},           {"08", "\"08\""},
      {"0x1F", "31"},         {"-0b11", "-3"},        {"4:00:00", "14400"},   {"04:00:00", "\"04:00:00\""},
      {"1:60", "\"1:60\""},   {"0.80", "0.8"},        {"1.", "1.0"},          {".5", "0.5"},
      {"-.5", "\"-.5\""},     {"1e-5", "\"1e-5\""},   {"1.0e5", "\"1.0e5\""}, {"1.0e-5", "1e-05"},
      {"1:30.5", "90.5"},     {"-.inf", "-Infinity"}, {"1.2.3", "\"1.2.3\""}, {"~", "null"},
      {"", "null"},           {"!!str 12", "\"12\""}};
  for (const auto& [written, json] : cases)
    EXPECT_EQ(as_json("k: " + written + "\n"), "{\"k\": " + json + "}") << written;
}

TEST(Yaml, MergedKeysComeFirstAndLoseToTheMapsOwn) {
  EXPECT_EQ(
      dump_json(to_json(parsed("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {w: 3, x: 3, <<: [*a, *b]}\n").root["c"])),
      R"({"y": 1, "z": 2, "x": 3, "w": 3})");
}

TEST(Yaml, OfARepeatedKeyTheLastValueCountsAndBothLinesAreShown) {
  const std::string text = "a: 1\nb: 2\na: 3\n";
  EXPECT_EQ(as_json(text), R"({"a": 3, "b": 2})");
  const Diagnostic finding = first_finding(text);
  EXPECT_EQ(finding.name, "duplicate-key");
  EXPECT_EQ(finding.where.line, 3);
  EXPECT_EQ(finding.other.value().line, 1);
}

TEST(Yaml, SpansAreByteOffsetsIntoTheFileAsItIs) {
  const yaml::Document document =
      parsed("\xEF\xBB\xBFé: &x \"a # b\"  # c\r\nlist:\r\n  - |\r\n    one\r\n    two\r\nz: 1\r\n");
  EXPECT_EQ(document.root["é"].span.text(), "\"a # b\"");
  EXPECT_EQ(locate(document.root["é"].span).column, 7);
  EXPECT_EQ(document.root["list"].span.text(), "- |\r\n    one\r\n    two");
  EXPECT_EQ(locate(document.root["z"].key_span).line, 6);
}

TEST(Yaml, LongWordsComeBackWholeWhereverTheyStand) {
  const std::string text = R"(%YAML 1.1
---
first key: &shared_name plain words here  # a comment first
second: *shared_name
third: |2  # more words
    block words # kept
  last line
fourth: "quoted words\tescaped \u00e9 words
  folded words"
fifth: [flow item, {inner key: null}, !!str tagged words, 100% sure]
sixth: folded plain
  words again
)";
  const std::string json =
      R"({"first key": "plain words here", "second": "plain words here", "third": "  block words # kept\nlast line\n", )"
      R"("fourth": "quoted words\tescaped é words folded words", "fifth": ["flow item", {"inner key": null}, "tagged words", "100% sure"], "sixth": "folded plain words again"})";
  EXPECT_EQ(as_json(text), json);
  EXPECT_EQ(parsed(text).root["sixth"].span.text(), "folded plain\n  words again");
  EXPECT_EQ(as_json("a: \"\\x01 some words\"\nb: more words"), R"({"a": "\u0001 some words", "b": "more words"})");
}

TEST(Yaml, ReadsEveryKindOfLineEnding) {
  for (const char* text : {"a: 1\rb: 2\r", "a: 1\r\nb: 2", "---\na: 1\nb: 2\n...\n"})
    EXPECT_EQ(as_json(text), R"({"a": 1, "b": 2})");
}

TEST(Yaml, RefusesWhatTheParserWouldMisread) {
  const std::vector<std::tuple<std::string, int, std::string>> cases{{"a: 1\nb: \"open\nc: 2\n", 2, "never closed"},
                                                                     {"a: 1\nb", 2, "no `:`"},
                                                                     {"a: 1\n---\nb: 2\n", 2, "one document"},
                                                                     {"  a: 1\nb: 2\n", 2, "one document"},
                                                                     {",\n", 1, "one document"},
                                                                     {"a: &a [*a]\n", 1, "inside the value"},
                                                                     {"a: {{x}}\n", 1, "single value"},
                                                                     {"a: {<<: 3}\n", 1, "takes a mapping"},
                                                                     {"a: !secret x\n", 1, "tag"},
                                                                     {"a: 1\nb: caf\xE9\n", 2, "UTF-8"},
                                                                     {"a: \"\\_\"\n", 1, "escape"},
                                                                     {"a:\n\tb: 1\n", 2, "tabs"},
                                                                     {"a:\u00a01\nb: 2\n", 2, "no-break"},
                                                                     {"a:\n\u00a0\u00a0b: 2\n", 2, "no-break"}};
  for (const auto& [text, line, words] : cases) {
    const Diagnostic finding = first_finding(text);
    EXPECT_THAT(finding.message + finding.advice, HasSubstr(words)) << text;
    EXPECT_EQ(finding.where.line, line) << text;
  }
}

TEST(Yaml, RefusesInputPastItsLimits) {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i)
    bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  std::string chain = "a0: &a0 x\n";
  for (int i = 1; i < 200; ++i) chain += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  for (const std::string& text :
       {bomb, chain, std::string(600, '[') + std::string(600, ']'), std::string(yaml::kMaxBytes + 1, '#')}) {
    EXPECT_EQ(first_finding(text).name, "input-too-large");
  }
}

TEST(Yaml, AFloodOfFindingsIsCutShort) {
  std::string text;
  for (int i = 0; i < 5000; ++i) text += "a: 1\n";
  Diagnostics diagnostics;
  yaml::parse({"in.yaml", text + "b"}, diagnostics);
  EXPECT_EQ(diagnostics.count(Severity::warning), Diagnostics::kMaxOfOneSeverity);
  EXPECT_TRUE(diagnostics.has_errors());
}

TEST(YamlWriter, EveryTextReadsBackAsItself) {
  for (const char* text : {"",        "yes",           "4:00:00",   "010",  "null", "2024-01-01",   "a: b",
                           "- x",     "{\"it's\": 1}", " lead",     "a #b", "é",    "two\nlines\n", "two\nlines",
                           "gap\n\n", " in\nset",      "tab\there", "\x01", "<<",   "a,b"}) {
    const Json value = Json::Object{{text, text}, {"list", Json::Array{text, Json::Object{{"k", Json::Array{text}}}}}};
    const std::string written = yaml::write(yaml::from_json(value));
    EXPECT_EQ(to_json(parsed(written).root), value) << written;
  }
  const Json numbers = Json::Array{1e-5, 1.0, 1e22, -3, true, nullptr, Json::Object{}, Json::Array{}};
  EXPECT_EQ(to_json(parsed(yaml::write(yaml::from_json(numbers))).root), numbers);
}

TEST(YamlWriter, KeepsCommentsBlankLinesAndQuotes) {
  const std::string text =
      "# Heading\n\na: 'x # y'  # beside\n\n# above\nb:\n  # item\n  - k: 0.80  # first\n    l: [1, two]\n  - plain "
      "text\n"
      "c: |  # header\n  # not a comment\n\n  end\n# ending\n";
  const yaml::Document document = parsed(text);
  EXPECT_EQ(yaml::write(document.root, document), text);
}

TEST(YamlWriter, CommentsOfARemovedKeyGoToTheNext) {
  yaml::Document document = parsed("a: 1\n# about b\nb: 2  # more\nc: 3\n");
  yaml::Node tree = document.root;
  tree.take("b");
  EXPECT_EQ(yaml::write(tree, document), "a: 1\n# about b\n# more\nc: 3\n");
}

}  // namespace srtctl::test
