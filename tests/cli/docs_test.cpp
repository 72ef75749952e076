#include "tests/stand_ins/stand_ins.hpp"
#include "tests/support/container_job.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/repository.hpp"

#include "srtctl/base/shell.hpp"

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

/// The calls of srtctl and git in `sh` blocks, which need a cluster or the reader's own files. The other commands there
/// build, install and test, and tests/install and CI run those.
Words cluster_commands(const Path& page) {
  Words lines = fenced_lines(page, "sh");
  std::erase_if(lines, [](const std::string& line) {
    return !line.starts_with("srtctl ") && !line.starts_with("git ") && !line.starts_with("SRTCTL_");
  });
  return lines;
}

/// The commands in `console` blocks, without their prompts.
Words console_commands(const Path& page) {
  Words commands;
  for (const std::string& line : fenced_lines(page, "console")) {
    if (line.starts_with("$ ")) commands.push_back(line.substr(2));
  }
  return commands;
}

/// The targets of a page's links to other files of the project.
Words local_links(const Path& page) {
  const std::string text = must(read_file(page));
  Words targets;
  for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
    at += 2;
    const std::string target = text.substr(at, text.find_first_of("#)", at) - at);
    if (!target.empty() && !contains(target, "://")) targets.push_back(target);
  }
  return targets;
}

/// The pages in which `find` finds something. The test of any other page could not fail.
std::vector<Path> pages_with(Words (*find)(const Path&)) {
  std::vector<Path> pages = manual_pages();
  std::erase_if(pages, [&](const Path& page) { return find(page).empty(); });
  return pages;
}

std::string page_name(const TestParamInfo<Path>& page) { return replace_all(page.param.stem().native(), "-", "_"); }

class ConsolePage : public TestWithParam<Path> {};

TEST_P(ConsolePage, ItsCommandsWorkInACopyOfTheTree) {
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
  for (const std::string& command : console_commands(GetParam())) {
    const Outcome done = space.run({"bash", "-o", "pipefail", "-c", command});
    EXPECT_EQ(done.status, 0) << command << "\n" << done;
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, ConsolePage, ValuesIn(pages_with(console_commands)), page_name);

TEST(Docs, EveryLinkLeadsSomewhere) {
  const std::vector<Path> pages = pages_with(local_links);
  ASSERT_THAT(pages, Not(IsEmpty()));
  for (const Path& page : pages) {
    for (const std::string& target : local_links(page)) {
      EXPECT_TRUE(path_exists(page.parent_path() / target)) << page << ": " << target;
    }
  }
}

class ClusterPage : public LabTest, public WithParamInterface<Path> {};

/// tests/cli/readers/PAGE.sh first creates the files and servers that the page assumes its reader has.
TEST_P(ClusterPage, ItsCommandsWorkOnALoginNode) {
  Lab lab(3, "FirstJobId=1234");
  lab.environment["PATH"] = srtctl_program().parent_path().native() + ":" + lab.environment["PATH"];
  install_stand_in_drivers(lab);
  lab.write("my-recipe.yaml", prepare_container_job(lab));
  lab.write("recipe.yaml", short_recipe());
  lab.write(".gitignore", "/lab\n/outputs\n");
  Repository(lab).add_example_matrix();

  const Path reader = source_root() / "tests/cli/readers" / GetParam().filename().replace_extension(".sh");
  std::string script = "set -eo pipefail\n" + (path_exists(reader) ? must(read_file(reader)) : "") + "set -x\n";
  for (const std::string& line : cluster_commands(GetParam())) {
    script += fmt::format("status=0; eval {} || status=$?; test $status = {}\n", shell_quote(line),
                          contains(line, "# fails") ? 1 : 0);
  }
  const Outcome done = lab.login({"bash", lab.write("lab/page.sh", script)});
  EXPECT_EQ(done.status, 0) << done;
}

INSTANTIATE_TEST_SUITE_P(Docs, ClusterPage, ValuesIn(pages_with(cluster_commands)), page_name);

}  // namespace srtctl::test
