#include "tests/compile/compiling.hpp"

namespace srtctl::test {

TEST(Validate, ReportsEachFileOfAFolderInEachFormat) {
  const Workspace here;
  here.write("r/good.yaml", example("overrides"));
  here.write("r/deep/bad.yml", replace_all(example("sglang-single"), "size: 8", "size: 16"));
  here.write("r/notes.txt", "not a recipe");
  const Outcome text = here.srtctl({"validate", "r", "gone.yaml"});
  EXPECT_EQ(text.status, 1);
  EXPECT_THAT(text.out, AllOf(StartsWith("r/deep/bad.yml:22:7: error[too-few-gpus]"),
                              HasSubstr("gone.yaml: error[unreadable-file]"),
                              EndsWith("3 files, 4 variants: 2 errors, 0 warnings\n")));
  const Json json = here.srtctl({"validate", "--json", "r"}).json();
  EXPECT_EQ(json["valid"], Json(false));
  EXPECT_EQ(json["diagnostics"].items().at(0)["line"], Json(22));
  EXPECT_THAT(here.srtctl({"validate", "--format", "github", "r"}).out,
              StartsWith("::error file=r/deep/bad.yml,line=22,col=7,"));
}

TEST(Validate, WarningsFailOnlyUnderStrict) {
  const Workspace here;
  const std::string text = replace_all(example("sglang-single"), "size: 8", "size: 4");
  EXPECT_EQ(here.srtctl({"validate", "-"}, text).status, 0);
  EXPECT_EQ(here.srtctl({"validate", "--strict", "-"}, text).status, 1);
}

TEST(Plan, FillsInHostsAndTheJobId) {
  const Workspace here;
  here.write("r.yaml", example("vllm-multinode"));
  here.write("hosts", "\xEF\xBB\xBF# rack 1\r\na 10.1.0.1\r\n\r\nb\t10.1.0.2\r\n");
  const Outcome outcome =
      here.srtctl({"plan", "-f", "r.yaml", "--json", "--hosts", "hosts", "--job-id", "42", "-o", "/out"});
  const Json plan = outcome.json().items().at(0);
  EXPECT_EQ(plan["verdict"], Json("ok"));
  EXPECT_EQ(plan["job_directory"], Json("/out/42"));
  EXPECT_THAT(outcome.out, AllOf(HasSubstr(R"("--master-addr", "10.1.0.1")"), Not(HasSubstr("⟦"))));
  for (const auto& [hosts, words] : TextMap{
           {"a 10.1.0.1\n", "needs 2 nodes"}, {"name address\n", "hosts:1:"}, {"a 10.1.0.1\na 10.1.0.2\n", "twice"}}) {
    here.write("hosts", hosts);
    EXPECT_THAT(here.srtctl({"plan", "-f", "r.yaml", "--hosts", "hosts"}).err, HasSubstr(words));
  }
}

TEST(Plan, ARejectedVariantOrFileHasAReason) {
  const Workspace here;
  const Outcome outcome =
      here.srtctl({"plan", "-f", "-", "--json"}, replace_all(example("overrides"), "gpus: [2, 4]", "gpus: [2, 2]"));
  EXPECT_EQ(outcome.status, 1);
  const Json plans = outcome.json();
  ASSERT_THAT(plans.items(), SizeIs(3));
  EXPECT_EQ(plans.items()[1]["verdict"], Json("ok"));
  EXPECT_THAT(plans.items()[2]["reason"].text(), StartsWith("too-few-gpus: "));
  EXPECT_THAT(here.srtctl({"plan", "-f", "-", "--json"}, "a: [").json().items().at(0)["reason"].text(),
              StartsWith("yaml-syntax: "));
  EXPECT_EQ(here.srtctl({"plan", "-f", "-", "--set", "novalue"}).status, 2);
}

TEST(DryRun, ShowsTheMapTheCostAndEveryCommandAndWritesNothing) {
  const Workspace here;
  const auto before = list_folder(here.root());
  const Outcome outcome = here.srtctl({"dry-run", "-f", "-"}, example("sglang-router-disagg"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("At most 8 GPU-hours"), ContainsRegex("decode-0 +4-7 +.*http 6164"),
                                 HasSubstr("#SBATCH --nodes=1"), HasSubstr("$ srun "),
                                 HasSubstr("sglang_router.launch_router --pd-disaggregation")));
  EXPECT_EQ(here.srtctl({"dry-run", "-f", "-", "--json"}, example("vllm-multinode")).json()["max_gpu_hours"],
            Json(16.0));
  EXPECT_EQ(list_folder(here.root()), before);
}

TEST(DryRun, NeitherItNorThePlanShowsASecret) {
  for (const char* command : {"dry-run", "plan"}) {
    const Outcome outcome = Workspace().srtctl({command, "-f", "-", "--set", "roles.agg.args.api-key=sk-abcdef123"},
                                               example("sglang-single") + "environment:\n  HF_TOKEN: hf_abcdef456\n");
    EXPECT_THAT(outcome.out, ContainsRegex("HF_TOKEN.{1,4}REDACTED"));
    EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("abcdef")));
  }
}

TEST(DryRun, SaysSoWhenALaterFileReplacesAnEarlierOne) {
  const Workspace here;
  here.write("b.yaml", example("overrides"));
  EXPECT_THAT(here.srtctl({"dry-run", "-f", "a.yaml", "-f", "b.yaml"}).err, HasSubstr("a.yaml is left out"));
  EXPECT_EQ(here.srtctl({"dry-run", "-f", "b.yaml", "-f", "b.yaml:base"}).err, "");
}

TEST(Render, ReplacesOnlyWhatItWroteItself) {
  const Workspace here;
  const std::string recipe = example("sglang-single");
  here.write("mine/config.yaml", "# precious\n" + recipe);
  const auto render = [&](const std::string& folder) {
    return here.srtctl({"render", "-f", "-", "--simulate", "--to", folder}, recipe);
  };
  EXPECT_THAT(render("mine").err, HasSubstr("config.yaml exists"));
  EXPECT_THAT(here.read("mine/config.yaml"), StartsWith("# precious"));
  EXPECT_EQ(render("new").status, 0);
  EXPECT_EQ(render("new").status, 0);
}

TEST(Preflight, NamesAnOutputFolderThatSlurmCannotUse) {
  const Workspace here;
  here.write("file", "");
  for (const auto& [folder, words] : TextMap{{"file/out", "file is no folder"}, {"a\\b", "has a backslash"}}) {
    const Outcome outcome = here.srtctl({"preflight", "-f", "-", "-o", folder}, example("sglang-single"));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out + outcome.err, HasSubstr(words));
  }
}

}  // namespace srtctl::test
