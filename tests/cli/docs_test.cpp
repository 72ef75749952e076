#include "tests/support/harness.hpp"

namespace srtctl::test {

std::vector<Path> manual_pages() {
  std::vector<Path> pages = list_folder(source_root() / "docs");
  std::erase_if(pages, [](const Path& file) { return file.extension() != ".md"; });
  pages.push_back(source_root() / "README.md");
  return pages;
}

/// The lines of the blocks that are fenced as `language`.
Words fenced_lines(const Path& page, std::string_view language) {
  const std::string text = replace_all(must(read_file(page)), "\\\n", " ");
  Words lines;
  bool inside = false;
  for (const std::string_view line : split_lines(text)) {
    if (line.starts_with("```")) {
      inside = line.substr(3) == language;
    } else if (inside) {
      lines.emplace_back(line);
    }
  }
  return lines;
}

class ManualPage : public TestWithParam<Path> {};

TEST_P(ManualPage, ItsConsoleCommandsWorkInACopyOfTheTree) {
  Workspace space;
  space.environment["PATH"] = srtctl_program().parent_path().native() + ":" + space.environment["PATH"];
  for (const Path& entry : list_folder(source_root())) {
    const std::string name = entry.filename();
    if (!is_one_of(name, {"recipes", "launchers", "changelog", "schemas"}) && !name.ends_with(".yaml")) continue;
    std::filesystem::copy(entry, space.path(name), std::filesystem::copy_options::recursive);
  }
  ASSERT_EQ(space
                .run({"sh", "-c",
                      "git init -qb main && git add -A && git -c user.name=test -c user.email=test@example.org commit "
                      "-qm base"})
                .status,
            0);
  for (const std::string& line : fenced_lines(GetParam(), "console")) {
    if (!line.starts_with("$ ")) continue;
    const Outcome done = space.run({"bash", "-o", "pipefail", "-c", line.substr(2)});
    EXPECT_EQ(done.status, 0) << line << "\n" << done;
  }
}

/// These need a cluster or the reader's own files, and the tests of each command run their like.
TEST_P(ManualPage, ItsOtherCommandsAndOptionsExist) {
  for (const std::string& line : fenced_lines(GetParam(), "sh")) {
    if (!line.starts_with("srtctl ")) continue;
    const auto words = split_blanks(
        std::string_view(line).substr(0, std::min({line.find(" #"), line.find(" | "), line.find(" -- ")})));
    Words asking(words.begin() + 1, words.begin() + std::min<std::ptrdiff_t>(3, std::ssize(words)));
    asking.emplace_back("--help");
    const Outcome help = Workspace().srtctl(asking);
    EXPECT_EQ(help.status, 0) << line;
    for (const std::string_view word : words)
      EXPECT_TRUE(!word.starts_with("--") || contains(help.out, split(word, '=').front())) << line;
  }
}

TEST_P(ManualPage, ItsLinksLeadSomewhere) {
  const std::string text = must(read_file(GetParam()));
  for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
    at += 2;
    const std::string target = text.substr(at, text.find_first_of("#)", at) - at);
    EXPECT_TRUE(contains(target, "://") || path_exists(GetParam().parent_path() / target)) << target;
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, ManualPage, ValuesIn(manual_pages()), [](const TestParamInfo<Path>& page) {
  return replace_all(page.param.stem().native(), "-", "_");
});

}  // namespace srtctl::test
