// No file that others can read, and no message, holds a secret that a job was given.

#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {

class JobSecrets : public LabTest {
 protected:
  void prepare() override {
    lab_.emplace(2);
    lab_->environment["NGC_API_KEY"] = "inherited-secret5";
    lab_->write("recipe.yaml", short_recipe() + R"(
environment:
  HF_TOKEN: hf_secret1
  DB_PASSWORD: 'it''s"secret2'
  WANDB_KEY: secret3
  PIP_INDEX_URL: https://me:secret4@pip.example/simple
  SITE_PASSWORD: a long, secret6 phrase
)",
                0600);
  }

  Outcome apply(const std::string& command, const Words& more) const {
    Words words = with_edits({"apply", "-f", "recipe.yaml", "--simulate"},
                             {"benchmark.type=custom", "benchmark.command=" + command, "telemetry.enabled=false",
                              "environment.EDITED_TOKEN=by hand secret7"});
    for (const std::string key : {"isl", "osl", "num_prompts_mult"}) append(words, {"--unset", "benchmark." + key});
    append(words, more);
    return lab_->srtctl(words);
  }

  /// The files in `outputs` and `export` that show a secret to another user, with the archives unpacked.
  std::string leaks() const {
    return lab_
        ->run({"bash", "-c", R"(find outputs export ! -perm -o+r -prune -o -type f -print | while read -r file; do
        case $file in *.zst) zstdcat "$file" ;; *.gz) zcat "$file" ;; *.program | */srtctl) ;; *) cat "$file" ;; esac |
          grep -ao '.\{0,30\}secret[1-7]' | sed "s|^|$file: |"; done)"})
        .out;
  }

  std::optional<Lab> lab_;
};

TEST_F(JobSecrets, ThatAStepPrintsReachNoLogBundleExportOrMessage) {
  const Outcome done = apply("env; exit 3", {"--wait", "--export", "export"});
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out + done.err, Not(ContainsRegex("secret[1-7]")));
  EXPECT_THAT(lab_->read("outputs/1/logs/benchmark.out"), HasSubstr("WANDB_KEY=*******\n"));
  EXPECT_THAT(lab_->run({"find", "outputs/1/logs", "export", "-name", "benchmark.out", "-perm", "-o+r"}).out,
              HasSubstr("export/"));
  EXPECT_EQ(lab_->run({"find", "outputs/1/logs", "-maxdepth", "0", "!", "-perm", "-o+r"}).out, "");
  EXPECT_EQ(leaks(), "");
}

TEST_F(JobSecrets, StayHiddenWhileTheJobRunsAndAfterItsSupervisorIsKilled) {
  ASSERT_EQ(apply("env; echo printed; sleep 600", {}).status, 0);
  ASSERT_TRUE(eventually(
      [&] { return contains(read_file(lab_->path("outputs/1/logs/benchmark.out")).value_or(""), "printed"); }));
  EXPECT_EQ(leaks(), "");
  lab_->login({"bash", "-c", "kill -KILL $(pgrep -f '^[^ ]*srtctl supervise')"});
  lab_->environment.erase("NGC_API_KEY");
  EXPECT_EQ(lab_->srtctl({"wait", "--export", "export"}).status, 1);
  EXPECT_TRUE(path_exists(lab_->path("outputs/1/bundle.tar.zst")));
  EXPECT_EQ(leaks(), "");
}

TEST_F(JobSecrets, AreInNoCommandsOutput) {
  for (const char* command : {"validate", "dry-run", "plan"}) {
    const Outcome done = lab_->srtctl({command, "-f", "recipe.yaml"});
    EXPECT_THAT(done.out + done.err, Not(ContainsRegex("secret[1-7]"))) << command;
  }
}

}  // namespace srtctl::test
