#include <cmath>

#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Json, KeepsKeyOrderAndTheKindOfEachNumber) {
  const std::string text = R"({"z": 2, "a": 2.0, "big": 18446744073709551615, "small": 1e-05, "l": [true, null, {}]})";
  EXPECT_EQ(dump_json(must(parse_json(text))), text);
}

TEST(Json, EqualityIgnoresKeyOrderButNotKinds) {
  EXPECT_EQ(must(parse_json(R"({"a":1,"b":[2]})")), must(parse_json(R"({"b":[2],"a":1})")));
  EXPECT_NE(must(parse_json("1")), must(parse_json("1.0")));
}

TEST(Json, ReadsPythonsConstantsButNotInsideText) {
  const Json value = must(parse_json(R"({"a": NaN, "b": -Infinity, "c": "\" NaN"})"));
  EXPECT_TRUE(std::isnan(*value["a"].number()));
  EXPECT_EQ(dump_json(value), R"({"a": null, "b": null, "c": "\" NaN"})");
  EXPECT_EQ(dump_json(value, {.allow_nan = true}), R"({"a": NaN, "b": -Infinity, "c": "\" NaN"})");
}

TEST(Json, EscapesAsPythonDoes) {
  EXPECT_EQ(dump_json("é😀\x01\n\"\xff", {.ascii = true}), R"("\u00e9\ud83d\ude00\u0001\n\"\ufffd")");
  EXPECT_EQ(dump_json(Json::Object{{"b", Json::Array{1, 2}}, {"a", "é"}}, {.indent = 2, .sort_keys = true}),
            "{\n  \"a\": \"é\",\n  \"b\": [\n    1,\n    2\n  ]\n}");
}

TEST(Json, TheLastOfARepeatedKeyCountsInLargeObjectsToo) {
  std::string text = "{";
  for (int i = 0; i < 100; ++i) text += fmt::format("\"k{}\": {},", i, i);
  const Json value = must(parse_json(text + "\"k3\": -1, \"k70\": -2}"));
  EXPECT_EQ(value.members().size(), 100U);
  EXPECT_EQ(value["k3"], Json(-1));
  EXPECT_EQ(value["k70"], Json(-2));
}

TEST(Json, RefusesEndlessNesting) {
  EXPECT_THAT(parse_json(std::string(100000, '[')).error().message, HasSubstr("nested more than 200"));
}

}  // namespace srtctl::test
