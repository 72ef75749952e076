#include <bit>
#include <cmath>
#include <random>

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

TEST(Json, ReadsEveryFloatToItsLastBit) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 20000; ++round) {
    const auto number = std::bit_cast<double>(random());
    if (!std::isfinite(number)) continue;
    const std::string text = format_float(number);
    ASSERT_EQ(must(parse_json(text)).number(), number) << text;
    ASSERT_EQ(must(parse_json("[7, " + text + "]")), Json(Json::Array{7, number})) << text;
  }
}

TEST(Json, ReadsTheEdgesAsPythonDoes) {
  const std::string text = R"([1e999, 1e-999, 5e-324, -0.0, 18446744073709551616.0, {"a\tb": "\u00e9\n."}])";
  EXPECT_EQ(dump_json(must(parse_json("\ufeff" + text + "\r\n")), {.allow_nan = true}),
            R"([Infinity, 0.0, 5e-324, -0.0, 1.8446744073709552e+19, {"a\tb": "é\n."}])");
}

TEST(Json, AFaultIsNamedWithItsPlace) {
  EXPECT_EQ(parse_json("{\n  \"é\": ?}").error().message, "syntax error at line 2, column 8");
  EXPECT_EQ(parse_json("{} {}").error().message, "more text follows the value at line 1, column 4");
  for (const char* text : {"", "[1,", "\"\xff\"", "[1,]", "01"}) EXPECT_FALSE(parse_json(text)) << text;
}

}  // namespace srtctl::test
