#include "tests/support/harness.hpp"

namespace srtctl::test {

/// Lists every command, by asking the program for its completions.
std::vector<Words> listed_commands() {
  const Workspace space;
  std::vector<Words> commands;
  const std::string first_words = space.srtctl({"complete", "--", ""}).out;
  for (const std::string_view word : split_lines(first_words)) {
    const std::string first(word);
    if (contains(space.srtctl({first, "--help"}).out, "\nExamples\n")) {
      commands.push_back({first});
      continue;
    }
    const std::string second_words = space.srtctl({"complete", "--", first, ""}).out;
    EXPECT_NE(second_words, "") << first << " has no example";
    for (const std::string_view second : split_lines(second_words)) commands.push_back({first, std::string(second)});
  }
  return commands;
}

TEST(Program, EveryCommandHasHelpWithAnExampleOfItsOwnOptionsAndIsInTheManual) {
  const Workspace space;
  const Outcome manual =
      space.run({"groff", "-Kutf8", "-man", "-ww", "-Tutf8", "-P-cbou", "-rLL=200n"}, space.srtctl({"manual"}).out);
  EXPECT_EQ(manual.err, "");
  const std::vector<Words> commands = listed_commands();
  EXPECT_THAT(commands, IsSupersetOf({Words{"apply"}, Words{"bundle", "verify"}}));
  for (Words words : commands) {
    const std::string name = "srtctl " + join(words, " ");
    EXPECT_TRUE(contains(manual.out, name)) << name;
    words.emplace_back("--help");
    const std::string help = space.srtctl(words).out;
    const std::size_t examples = help.find("\nExamples\n");
    ASSERT_NE(help.find(name, examples), std::string::npos) << help;
    for (const std::string_view line : split_lines(std::string_view(help).substr(examples))) {
      const std::string_view own = line.substr(std::min(line.find(name), line.size()));
      for (const std::string_view word : split_blanks(own.substr(0, std::min(own.find(" | "), own.find(" -- "))))) {
        EXPECT_TRUE(!word.starts_with("--") || contains(help.substr(0, examples), split(word, '=').front())) << line;
      }
    }
  }
}

TEST(Program, ATypoGetsASuggestionAndStatusTwo) {
  const std::pair<Words, std::string> cases[] = {
      {{"valdate"}, "did you mean `validate`?"},
      {{"bundle", "verfy"}, "did you mean `bundle verify`?"},
      {{"run", "-f", "x", "--simulte"}, "did you mean `--simulate`?"},
      {{"apply", "-f", "x", "--retries", "many"}, "takes a whole number"},
      {{"monitor"}, "did you mean `status`?"},
      {{"verify"}, "did you mean `bundle verify`?"},
      {{"apply", "-f", "x", "y"}, "name a recipe with -f"},
      {{"bench", "--url", "x"}, "--model, --concurrencies, --output are required"},
      {{"run"}, "needs -f, --file RECIPE"},
  };
  for (const auto& [words, hint] : cases) {
    const Outcome done = Workspace().srtctl(words);
    EXPECT_EQ(done.status, 2) << done;
    EXPECT_THAT(done.err, HasSubstr(hint));
  }
}

TEST(Program, ColourIsForTerminalsOnly) {
  Workspace space;
  const Words on_a_terminal{"script", "--quiet", "--command", srtctl_program().native() + " valdate", "/dev/null"};
  EXPECT_THAT(space.srtctl({"valdate"}).err, Not(HasSubstr("\x1b")));
  EXPECT_THAT(space.run(on_a_terminal).out, HasSubstr("\x1b["));
  space.environment["NO_COLOR"] = "1";
  EXPECT_THAT(space.run(on_a_terminal).out, Not(HasSubstr("\x1b")));
}

TEST(Program, BashCompletesCommandsOptionsAndChoices) {
  const auto complete = [](const std::string& words) {
    return Workspace()
        .run({"bash"},
             fmt::format("source <({0} completion bash); COMP_WORDS=({1}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n"
                         "_srtctl {0}; echo \"${{COMPREPLY[*]}}\"",
                         srtctl_program(), words))
        .out;
  };
  EXPECT_EQ(complete("srtctl bu"), "bundle\n");
  EXPECT_EQ(complete("srtctl bundle ''"), "create verify\n");
  EXPECT_EQ(complete("srtctl apply -f x --can"), "--cancel-on-exit --canary\n");
  EXPECT_EQ(complete("srtctl exporter cpu --source a"), "auto acpi\n");
  EXPECT_EQ(complete("srtctl apply -f ''"), "\n");
}

TEST(Program, OutputThatCannotBeWrittenIsAFailure) {
  EXPECT_EQ(Workspace().run({"sh", "-c", srtctl_program().native() + " example >/dev/full"}).status, 1);
}

}  // namespace srtctl::test
