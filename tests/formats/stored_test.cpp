// What a release has stored must open in every later one. Each archive is a simulated sweep of one job with two points,
// without its report and its runtime folder. Add one when a format's version rises, and never change an old one.

#include "srtctl/sweep/relocation.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(StoredFormats, EachReleasesOutputOpensWhole) {
  int archives = 0;
  for (const Path& archive : list_folder(source_root() / "tests/formats")) {
    if (archive.extension() != ".zst") continue;
    ++archives;
    SCOPED_TRACE(archive);
    Workspace space;
    ASSERT_EQ(space.run({"tar", "-xf", archive}).status, 0);
    space.environment["PATH"] = space.root();  // There is no Slurm to ask.

    const Json status = space.srtctl({"status", "outputs", "--json"}).json();
    EXPECT_EQ(status["status"], Json("completed"));
    const sweep::Folder folder = sweep::list_sweeps(space.path("outputs")).at(0);
    const sweep::Item item = must(folder.load()).items.at(0);
    EXPECT_EQ(must(sweep::load_frozen(folder, item)).plan.name, item.name);
    const Json verdict = space.read_json("outputs/1/verdict.json");
    const Json::Array& shown = status["items"].items().at(0)["jobs"].items().at(0)["points"].items();
    ASSERT_THAT(shown, SizeIs(2));
    for (const std::size_t point : {0, 1}) {
      for (const auto& [key, value] : verdict["points"].items().at(point).members())
        EXPECT_EQ(shown[point][key], value) << key;
    }
    EXPECT_THAT(space.srtctl({"logs", "outputs/1", "--step", "decode-0"}).out, HasSubstr("simulated"));
    EXPECT_EQ(space.srtctl({"bundle", "verify", "outputs/1"}).status, 0);
    for (const std::string stored : {"outputs/1", "outputs/1/bundle.tar.zst"}) {
      const Outcome audit = space.srtctl({"power", "audit", stored});
      EXPECT_EQ(audit.status, 0) << audit;
      const Outcome report = space.srtctl({"report", stored, "--json"});
      EXPECT_THAT(report.json()["jobs"].items().at(0)["points"].items(), SizeIs(2)) << report;
    }
    EXPECT_EQ(space.srtctl({"bundle", "create", "outputs/1"}).status, 0);
  }
  EXPECT_GT(archives, 0);
}

}  // namespace srtctl::test
