#include "tests/support/harness.hpp"

namespace srtctl::test {

class Install : public Test {
 protected:
  std::string output_of(const Words& argv) const {
    const Outcome done = space.run(argv);
    EXPECT_EQ(done.status, 0) << done;
    return done.out;
  }

  Path install_into(const Path& prefix) const {
    output_of({"cmake", "--install", build_root(), "--prefix", space.path(prefix)});
    return space.path(prefix);
  }

  Path package(const std::string& generator, std::string_view extension) const {
    output_of({"cpack", "--config", build_root() / "CPackConfig.cmake", "-G", generator, "-B", space.path("packages")});
    for (const Path& file : list_folder(space.path("packages"))) {
      if (file.native().ends_with(extension)) return file;
    }
    throw std::runtime_error("cpack made no package");
  }

  void use(const Path& prefix) {
    space.environment["PATH"] = (prefix / "bin").native() + ":" + space.environment.get("PATH");
  }

  void expect_whole_installation(const Path& prefix) {
    use(prefix);
    for (const char* file :
         {"srtctl/recipes/quickstart.yaml", "srtctl/schemas/recipe.schema.json", "srtctl/clusters/minimal.yaml",
          "doc/srtctl/docs/install.md", "doc/srtctl/third-party/libjs-chart.js.txt",
          "bash-completion/completions/srtctl", "fish/vendor_completions.d/srtctl.fish"}) {
      EXPECT_TRUE(path_exists(prefix / "share" / file)) << file;
    }
    EXPECT_EQ(output_of({"man", "--where", "srtctl"}), (prefix / "share/man/man1/srtctl.1").native() + "\n");
    EXPECT_EQ(output_of({"sh", "-c", "srtctl --version"}), space.srtctl({"--version"}).out);
    EXPECT_THAT(
        output_of({"sh", "-c", "srtctl example | srtctl run -f - --simulate --set 'benchmark.concurrencies=[4]'"}),
        HasSubstr("(quickstart): completed"));
  }

  Workspace space;
};

TEST_F(Install, CmakeInstallsAProgramThatRunsTheExample) { expect_whole_installation(install_into("my programs")); }

TEST_F(Install, TheDebHoldsItAndDependsOnLibcurl) {
  const Path deb = package("DEB", ".deb");
  output_of({"dpkg", "--extract", deb, "unpacked"});

  expect_whole_installation(space.path("unpacked/usr"));
  EXPECT_TRUE(path_exists(space.path("unpacked/usr/share/zsh/vendor-completions/_srtctl")));
  EXPECT_THAT(output_of({"dpkg", "--field", deb, "Depends"}), AllOf(HasSubstr("libcurl4"), HasSubstr("libc6")));
}

TEST_F(Install, TheTarballHoldsItInOneFolder) {
  output_of({"tar", "--extract", "--file", package("TGZ", ".tar.gz"), "--one-top-level=unpacked"});
  const auto folders = list_folder(space.path("unpacked"));

  ASSERT_THAT(folders, SizeIs(1));
  expect_whole_installation(folders.front());
}

TEST_F(Install, FishCompletesCommandsOptionsAndFiles) {
  const Path prefix = install_into("prefix");
  use(prefix);
  space.environment["XDG_DATA_DIRS"] = prefix / "share";
  space.write("my recipe.yaml", "");
  const auto complete = [&](const std::string& line) {
    return output_of({"fish", "--command", "complete --do-complete $argv[1]", line});
  };

  EXPECT_EQ(complete("srtctl bu"), "bundle\n");
  EXPECT_EQ(complete("srtctl bundle "), "create\nverify\n");
  EXPECT_EQ(complete("srtctl run --simula"), "--simulate\n");
  EXPECT_EQ(complete("srtctl run -f my"), "my recipe.yaml\n");
}

TEST_F(Install, ZshCompletesCommandsOptionsAndFiles) {
  use(install_into("prefix"));
  space.write("recipe.yaml", "");
  // zsh completes only on a terminal. Enter prints the line instead of running it.
  space.write("setup.zsh",
              "fpath=($PWD/prefix/share/zsh/site-functions $fpath); autoload compinit; compinit -u -D\n"
              "show() { print -r -- $BUFFER >>lines; BUFFER=; }; zle -N show; bindkey '^J' show; bindkey '^M' show\n"
              "leave() { exit; }; zle -N leave; bindkey '^B' leave; print started\n");
  output_of({"zsh", "-fc",
             "zmodload zsh/zpty; zpty shell zsh -f; zpty -w shell 'source ./setup.zsh'; zpty -r shell _ '*started*'\n"
             "zpty -w shell $'srtctl bu\\tv\\t\\nsrtctl run --simula\\t-f rec\\t\\n\\x02'; zpty -r shell"});

  EXPECT_EQ(space.read("lines"), "srtctl bundle verify \nsrtctl run --simulate -f recipe.yaml \n");
}

// Jobs run srtctl inside container images, and many images are built on Ubuntu 22.04, which has glibc 2.35.
TEST(Program, NeedsNoGlibcAfter234) {
  const Workspace space;
  if (!contains(must(read_file(build_root() / "CMakeCache.txt")), "SRTCTL_STATIC:BOOL=ON") || __GLIBC_PREREQ(2, 42))
    GTEST_SKIP() << "skipped: this holds for the release build, made with glibc 2.41 or older";
  const Outcome needs = space.run({"objdump", "--dynamic-syms", srtctl_program()});
  EXPECT_THAT(needs.out, HasSubstr("GLIBC_2.34"));
  for (const std::string_view line : split_lines(needs.out))
    EXPECT_THAT(std::string(line), Not(ContainsRegex("GLIBC_2\\.(3[5-9]|4[0-9])")));
}

TEST(Version, NamesTheCommitOfTheCheckout) {
  if (!path_exists(source_root() / ".git")) GTEST_SKIP() << "skipped: this is no git checkout";
  EXPECT_THAT(Workspace().srtctl({"--version"}).out, MatchesRegex("srtctl [0-9.]+ \\(commit [0-9a-f]{40}\\)\n"));
}

}  // namespace srtctl::test
