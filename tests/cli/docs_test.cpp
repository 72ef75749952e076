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

std::string page_name(const TestParamInfo<Path>& page) { return replace_all(page.param.stem().native(), "-", "_"); }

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

TEST_P(ManualPage, ItsLinksLeadSomewhere) {
  const std::string text = must(read_file(GetParam()));
  for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
    at += 2;
    const std::string target = text.substr(at, text.find_first_of("#)", at) - at);
    EXPECT_TRUE(contains(target, "://") || path_exists(GetParam().parent_path() / target)) << target;
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, ManualPage, ValuesIn(manual_pages()), page_name);

class ClusterPage : public LabTest, public WithParamInterface<Path> {};

/// tests/cli/readers/PAGE.sh makes what the page takes its reader to have.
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

std::vector<Path> cluster_pages() {
  std::vector<Path> pages = manual_pages();
  std::erase_if(pages, [](const Path& page) { return cluster_commands(page).empty(); });
  return pages;
}

INSTANTIATE_TEST_SUITE_P(Docs, ClusterPage, ValuesIn(cluster_pages()), page_name);

}  // namespace srtctl::test
