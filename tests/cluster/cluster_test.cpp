#include "srtctl/cluster/cluster.hpp"

#include "tests/support/harness.hpp"

namespace srtctl::test {

TEST(ClusterFile, TheExamplesAreReadWithoutAFinding) {
  const auto files = list_folder(source_root() / "launchers/clusters");
  ASSERT_THAT(files, Not(IsEmpty()));
  for (const Path& file : files) {
    Diagnostics diagnostics;
    cluster::read_cluster_file(file, diagnostics);
    EXPECT_EQ(render_text(diagnostics), "");
  }
}

TEST(ClusterFile, IsFoundByTheVariableOrUpToTwoFoldersAbove) {
  const Workspace here;
  const Path file = here.write("srtslurm.yaml", "");
  EXPECT_EQ(cluster::find_cluster_file({}, here.path("a/b")), file);
  EXPECT_EQ(cluster::find_cluster_file({}, here.path("a/b/c")), std::nullopt);
  EXPECT_EQ(cluster::find_cluster_file({{"SRTSLURM_CONFIG", "/other.yaml"}}, here.root()), Path("/other.yaml"));
}

TEST(ClusterFile, TheRootAndTheOutputsFollowFromItsPlace) {
  EXPECT_EQ(output_root_of(cluster::Cluster{}, {}, "/here"), "/here/outputs");
  EXPECT_EQ(output_root_of(cluster::Cluster{.file = "/site/srtslurm.yaml"}, {}, "/here"), "/site/outputs");
  const cluster::Cluster given{
      .file = "/site/srtslurm.yaml", .srtctl_root = "../tool/", .output_dir = "~/${USER}-jobs"};
  EXPECT_EQ(root_of(given, {}, "/here"), "/tool");
  EXPECT_EQ(output_root_of(given, {{"HOME", "/home/ada"}, {"USER", "ada"}}, "/here"), "/home/ada/ada-jobs");
}

TEST(ClusterFile, OneWithFaultsIsNotUsedAndEachIsNamed) {
  const Workspace here;
  here.write("srtslurm.yaml", "default_partiton: gpu\ngpus_per_node: many\n");
  const Outcome outcome = here.srtctl({"dry-run", "-f", source_root() / "recipes/examples/sglang-single.yaml"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("srtslurm.yaml:1:1"), HasSubstr("did you mean `default_partition`?"),
                                 HasSubstr("srtslurm.yaml:2:16")));
}

TEST(ClusterFile, OneThatIsNamedMustExist) {
  Workspace here;
  here.environment["SRTSLURM_CONFIG"] = here.path("gone.yaml");
  const Outcome outcome = here.srtctl({"plan", "-f", source_root() / "recipes/examples/sglang-single.yaml"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("gone.yaml"));
}

}  // namespace srtctl::test
