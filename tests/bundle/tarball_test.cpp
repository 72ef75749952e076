#include "srtctl/bundle/create.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(Tarball, TarUnpacksTheSameFolder) {
  const Workspace space;
  space.write("logs/a b/größe.out", std::string(600'000, 'x'));
  space.write("logs/.hidden", "");
  std::filesystem::create_directory(space.path("logs/empty"));
  std::filesystem::create_symlink("nowhere", space.path("logs/link"));
  must(bundle::write_tarball(space.path("logs"), space.path("logs.tar.gz")));

  EXPECT_THAT(space.run({"tar", "-tzf", "logs.tar.gz"}).out, AllOf(StartsWith("./\n"), HasSubstr("\n./empty/\n")));
  const Outcome compared =
      space.run({"sh", "-c", "mkdir c && tar -xzf logs.tar.gz -C c && diff -r --no-dereference logs c"});
  EXPECT_EQ(compared.status, 0) << compared;
}

}  // namespace srtctl::test
