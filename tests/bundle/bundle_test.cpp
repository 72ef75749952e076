#include "srtctl/bundle/read.hpp"
#include "tests/support/jobs.hpp"

namespace srtctl::test {

class Bundle : public Test {
 protected:
  Bundle() {
    const Outcome done = space_.srtctl({"run", "-f", space_.write("recipe.yaml", short_recipe()), "--simulate"});
    EXPECT_EQ(done.status, 0) << done;
    job_ = only_job(space_.path("outputs"));
  }

  /// Unpacks the bundle with tar, runs `change` there, packs it again and verifies that.
  Outcome verify_after(const std::string& change, const std::string& tar_options = "") {
    const std::string script =
        fmt::format("rm -rf x && mkdir x && cd x && tar -xf {} && {} && tar --zstd {} -cf ../x.tar.zst .",
                    job_.bundle(), change, tar_options);
    EXPECT_EQ(space_.run({"bash", "-c", script}).status, 0);
    return space_.srtctl({"bundle", "verify", "x.tar.zst"});
  }

  Workspace space_;
  JobFiles job_;
};

TEST_F(Bundle, VerifyFindsAChangedMissingOrExtraMember) {
  EXPECT_EQ(verify_after("true").status, 0);
  const Outcome found =
      verify_after("sed -i s/true/TRUE/ verdict.json && rm logs/power/samples.csv && touch logs/more");
  EXPECT_EQ(found.status, 1);
  EXPECT_THAT(found.out, StartsWith("changed: verdict.json\nmissing: logs/power/samples.csv\nextra: logs/more\n"));
  EXPECT_THAT(verify_after("rm bundle-manifest.json").err, HasSubstr("has no bundle-manifest.json"));

  const std::string bytes = must(read_file(job_.bundle()));
  EXPECT_THAT(space_.srtctl({"bundle", "verify", space_.write("cut", bytes.substr(0, bytes.size() / 2))}).err,
              HasSubstr("is damaged"));
}

TEST_F(Bundle, AHostWhoseFilesNeverArrivedIsNamed) {
  std::filesystem::remove(job_.logs() / "node02_decode_w0.out");
  ASSERT_EQ(space_.srtctl({"bundle", "create", job_.root}).status, 0);
  const Outcome found = space_.srtctl({"bundle", "verify", job_.root});
  EXPECT_EQ(found.status, 1);
  EXPECT_THAT(found.out, StartsWith("never arrived from node02: logs/node02_decode_w0.out\n"));
}

TEST_F(Bundle, NoLinkIsFollowedAndOddNamesSurvive) {
  std::filesystem::create_symlink(space_.write("private/key", "not for the bundle"), job_.logs() / "file-link");
  std::filesystem::create_symlink(space_.path("private"), job_.logs() / "folder-link");
  const std::string odd = "logs/résumé \xff" + std::string(150, 'n');
  must(write_file(job_.root / odd, "x"));
  ASSERT_EQ(space_.run({"mkfifo", job_.logs() / "pipe"}).status, 0);
  ASSERT_EQ(space_.srtctl({"bundle", "create", job_.root}).status, 0);
  EXPECT_THAT(job_.bundled(),
              AllOf(Contains(HasSubstr("résumé \\xff")), Each(Not(AnyOf(HasSubstr("link"), StartsWith("runtime"))))));
  EXPECT_THAT(space_.srtctl({"bundle", "verify", job_.root}).out,
              HasSubstr("left out: logs/folder-link, since it is a link"));
}

TEST_F(Bundle, ReadingNeverWritesOutsideTheTarget) {
  verify_after("touch up abs through && ln -s .. link",
               fmt::format("-P --sort=name --transform='s,^./up,../escaped,;s,^./abs,{},;s,^./through,link/escaped,'",
                           space_.path("escaped")));
  must(make_directories(space_.path("target")));
  const auto found =
      must(bundle::extract(space_.path("x.tar.zst"), space_.path("target"), [](std::string_view) { return true; }));
  EXPECT_THAT(found.extra, SizeIs(4));
  EXPECT_FALSE(path_exists(space_.path("escaped")));
}

TEST_F(Bundle, LargeLogsNeedLittleMemoryAndEndlessOnesAreRefused) {
  ASSERT_EQ(space_.run({"truncate", "--size=600M", job_.logs() / "large.out"}).status, 0);
  const std::string script = fmt::format("{0} bundle create {1} && {0} bundle verify {1}", srtctl_program(), job_.root);
  EXPECT_EQ(space_.run_within_memory(200, {"bash", "-c", script}).status, 0);
  EXPECT_THAT(verify_after("truncate --size=2T hole", "--sparse").err, HasSubstr("more than the limit of 1024 GiB"));
}

}  // namespace srtctl::test
