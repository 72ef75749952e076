#include <random>

#include "srtctl/base/secrets.hpp"
#include "srtctl/base/shell.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Shell, AnyStringSurvivesARealShell) {
  std::mt19937 random(1);
  const std::string alphabet = "ab \t\n'\"\\$`!*?~#&;|<>(){}[]=%-\xc3\xa9\xff";
  Words words;
  std::string expected;
  for (int i = 0; i < 2000; ++i) {
    std::string& word = words.emplace_back(random() % 8, ' ');
    for (char& c : word) c = alphabet[random() % alphabet.size()];
    expected += word + '\0';
  }
  EXPECT_EQ(Workspace().run({"bash"}, "printf '%s\\0' " + shell_join(words)).out, expected);
  EXPECT_EQ(must(shell_split(shell_join(words))), words);
}

TEST(Shell, SplitsWithoutExpanding) {
  EXPECT_THAT(must(shell_split(R"(a "b \"c\" \d" '' $HOME x\ y)")),
              ElementsAre("a", R"(b "c" \d)", "", "$HOME", "x y"));
  EXPECT_FALSE(shell_split("a 'b"));
}

TEST(Text, FloatsAreSpelledAsPythonDoes) {
  EXPECT_EQ(format_float(0.80), "0.8");
  EXPECT_EQ(format_float(-3), "-3.0");
  EXPECT_EQ(format_float(1e16), "1e+16");
}

TEST(Text, AListHasOnlyItsWholeWords) {
  for (const char* word : {"vllm-router", "vllm", "smg"}) EXPECT_TRUE(has_word("vllm-router vllm smg", word)) << word;
  for (const char* word : {"", "router", "vll", "vllm smg"})
    EXPECT_FALSE(has_word("vllm-router vllm smg", word)) << word;
}

TEST(Text, SuggestsOnlyNearMisses) {
  EXPECT_EQ(closest_match("prefil-nodes", {"decode_nodes", "prefill_nodes"}), "prefill_nodes");
  EXPECT_EQ(closest_match("colour", {"decode_nodes", "prefill_nodes"}), std::nullopt);
}

TEST(Text, PrintableTextCannotDriveATerminal) { EXPECT_EQ(printable("\x1b[1;31mred\x1b[0m\r\xff é"), "red \uFFFD é"); }

TEST(Secrets, AreToldFromTokensOfText) {
  for (const char* name : {"HF_TOKEN", "--api-key", "AWS_SECRET_ACCESS_KEY", "gh_token", "password"}) {
    EXPECT_TRUE(is_secret_name(name)) << name;
  }
  for (const char* name : {"max-num-batched-tokens", "DYN_TOKENIZER", "bytes-per-token", "token_env"}) {
    EXPECT_FALSE(is_secret_name(name)) << name;
  }
}

TEST(Files, ALimitIsAppliedToPipesToo) {
  EXPECT_THAT(read_file("/dev/zero", kMebibyte).error().message, HasSubstr("larger than the limit of 1 MiB"));
}

}  // namespace srtctl::test
