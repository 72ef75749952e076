#include "srtctl/cluster/image_name.hpp"
#include "srtctl/site/survey.hpp"
#include "tests/support/jobs.hpp"
#include "tests/support/lab.hpp"

namespace srtctl::test {

TEST(ImageName, BecomesWhatEnrootCanParse) {
  const std::pair<const char*, const char*> cases[] = {
      {"nginx:1.27", "docker://nginx:1.27"},
      {"lmsysorg/sglang:v1", "docker://lmsysorg/sglang:v1"},
      {"docker.io/vllm/vllm:v1", "docker://vllm/vllm:v1"},
      {"nvcr.io/nvidia/a/b:1", "docker://nvcr.io#nvidia/a/b:1"},
      {"docker://nvcr.io#nvidia/b:1", "docker://nvcr.io#nvidia/b:1"},
      {"host:5000/a@sha256:ff", "docker://host:5000#a:sha256:ff"},
      {"vllm/vllm:nightly@sha256:ff", "docker://vllm/vllm:sha256:ff"},
  };
  for (const auto& [image, uri] : cases) EXPECT_EQ(cluster::enroot_uri(image), uri);
  EXPECT_EQ(cluster::cache_key("nvcr.io#nvidia/b:1", "underscore"), "nvcr.io_nvidia_b_1");
  EXPECT_EQ(cluster::cache_key("nvcr.io/nvidia/b:1", "plus-strip-nvcr"), "nvidia+b+1");
}

/// Takes what `enroot import` is documented to take, and like it refuses to replace a file. It fails as the lines of
/// the file `script` say, one for each call.
constexpr std::string_view kEnroot = R"(#!/bin/bash
[[ $1 == import && $2 == --arch && $4 == -o && $6 == docker://* && ! -e $5 && -d $ENROOT_CACHE_PATH ]] || exit 9
cd "$(dirname "$0")/.."
echo "$(hostname) $3 $6" >>imports
mkdir "$ENROOT_TEMP_PATH/root" && head -c 100000 /dev/urandom >"$ENROOT_TEMP_PATH/root/data"
mksquashfs "$ENROOT_TEMP_PATH/root" "$5" -quiet >/dev/null && chmod 600 "$5"
case $(sed -n "$(wc -l <imports)p" script) in
  truncate) truncate --size=50000 "$5" ;;
  404) echo "[ERROR] URL https://registry/v2/x returned error code: 404 Not Found" >&2; exit 1 ;;
esac
)";

class Site : public LabTest {
 protected:
  Lab& up_with_cache(const std::string& cache, const std::string& script = "") {
    Lab& lab = lab_.emplace(2);
    lab.shadow_program("enroot", kEnroot);
    lab.write("script", script);
    lab.append_to("srtslurm.yaml", "image_cache: " + cache + "\n");
    lab.write("recipe.yaml",
              "{schema: 2, name: a, model: {path: 'hf:a/b', container: 'nvcr.io/team/engine:1', precision: fp8}, "
              "resources: {gpu_type: h100},\n"
              " frontend: {type: sglang, enable_multiple_frontends: false}, roles: {agg: {nodes: 1, workers: 1, args: "
              "{tp-size: 4}}}}\n");
    return lab;
  }
  Words images() const {
    Words names;
    for (const Path& file : list_folder(lab_->path("images"))) {
      if (!is_one_of(file.extension().native(), {".lock", ".arch"})) names.push_back(file.filename());
    }
    return names;
  }

  const Words apply_{"apply", "-f", "recipe.yaml"};
  std::optional<Lab> lab_;
};

TEST_F(Site, ManySubmissionsImportAnImageOnce) {
  Lab& lab = up_with_cache("{dir: images}");
  std::vector<std::unique_ptr<Background>> commands;
  for (int i = 0; i < 4; ++i) commands.push_back(lab.start_srtctl(apply_));
  for (const auto& command : commands) EXPECT_EQ(command->wait().status, 0);
  EXPECT_THAT(split_lines(lab.read("imports")), ElementsAre(EndsWith(" docker://nvcr.io#team/engine:1")));
  ASSERT_THAT(images(), ElementsAre("nvcr.io_team_engine_1.sqsh"));
  const Path file = lab.path("images") / images()[0];
  EXPECT_NE(std::filesystem::status(file).permissions() & std::filesystem::perms::others_read,
            std::filesystem::perms::none);
  EXPECT_EQ(lab.read_json("outputs/1/plan.json")["steps"].items().at(0)["image"].text(), file);
}

TEST_F(Site, ADamagedImageIsNeverUsedAndAnotherArchitectureGetsItsOwn) {
  Lab& lab = up_with_cache("{dir: images, import: compute}", "truncate\n");
  lab.write("images/nvcr.io_team_engine_1.sqsh.arch", "riscv64\n");
  lab.write("images/nvcr.io_team_engine_1.sqsh", "for other nodes");
  const Outcome done = lab.srtctl(apply_);
  EXPECT_EQ(done.status, 0) << done;
  EXPECT_THAT(done.err, HasSubstr("not a complete image"));
  EXPECT_THAT(split_lines(lab.read("imports")), ElementsAre(StartsWith("node0"), StartsWith("node0")));
  EXPECT_THAT(images(), SizeIs(2));
  EXPECT_EQ(lab.read("images/nvcr.io_team_engine_1.sqsh"), "for other nodes");
}

TEST_F(Site, AnImageThatDoesNotExistSubmitsNothing) {
  Lab& lab = up_with_cache("{dir: images}", "404\n");
  EXPECT_THAT(lab.srtctl(apply_).err, AllOf(HasSubstr("cannot import nvcr.io/team/engine:1"), HasSubstr("404")));
  EXPECT_THAT(images(), IsEmpty());
  lab.write("srtslurm.yaml", "image_cache: {dir: images, import: pre-staged}\n");
  EXPECT_THAT(lab.srtctl(apply_).err, HasSubstr("is missing or damaged"));
  EXPECT_EQ(lab.login({"squeue", "--noheader", "--states=all"}).out, "");
}

TEST(GpuInventory, HasOnlyWhatCanBeTold) {
  const std::tuple<std::string, bool, std::optional<int>, std::string> cases[] = {
      {"(null)", false, std::nullopt, ""},
      {"gpu:4", true, 4, ""},
      {"gpu:NVIDIA_H100:8(S:0-1),nic:4", true, 8, "h100"},
      {"gpu:a100:4(S:0,2,4),shard:a100:64(S:0,2),mps:400,gpumem:no_consume:80G", true, 4, "a100"},
      {"gpu:a100:2(S:0),gpu:a100:2(S:1)", true, 4, "a100"},
      {"gpu:(null):8(IDX:0-7)", true, 8, ""},
      {"gpu:mi300x:no_consume:8", true, 8, "mi300x"},
      {"gpu:t4", true, 1, "t4"},
      {"gpu:a100:4,gpu:t4:2", true, std::nullopt, ""},
      {"gpu:a100:2(S:0),gpu:1g.5gb:14(S:1)", true, std::nullopt, ""},
      {"gpu:nvidia_a100_3g.40gb:8", true, std::nullopt, ""},
      {"gpu:mi300x_cpx:64", true, std::nullopt, ""}};
  for (const auto& [resources, has_gpus, count, type] : cases) {
    const site::GpuInventory found = site::read_gpu_inventory(resources);
    EXPECT_EQ(std::tuple(found.has_gpus, found.per_node, found.type), std::tuple(has_gpus, count, type)) << resources;
  }
}

TEST_F(Site, InitLeavesOutWhatTheNodesOfAPartitionDisagreeOn) {
  Lab lab(1);
  lab.shadow_program("sinfo",
                     "#!/bin/sh\necho 'all*|infinite|1-infinite|idle|a[1-9]|gpu:a100:4'\n"
                     "echo 'all*|infinite|1-infinite|idle|node01|gpu:h100:4'\n");
  EXPECT_THAT(lab.srtctl({"init", "-o", "-"}).out,
              AllOf(HasSubstr("gpus_per_node: 4"), Not(HasSubstr("default_gpu_type"))));
  lab.shadow_program("sinfo", "#!/bin/sh\necho 'all*|infinite|1-infinite|idle|node01|gpu:a100:2,gpu:1g.5gb:14'\n");
  EXPECT_THAT(lab.srtctl({"init", "-o", "-"}).out,
              Not(AnyOf(HasSubstr("gpus_per_node"), HasSubstr("default_gpu_type"))));
}

TEST_F(Site, InitWritesAFileThatDoctorPassesAndJobsRunWith) {
  Lab lab(2, "PartitionName=short Nodes=node01 MaxTime=30");
  EXPECT_THAT(lab.srtctl({"init"}).err, HasSubstr("srtslurm.yaml exists"));
  EXPECT_THAT(lab.srtctl({"init", "-p", "short", "-o", "-"}).out, HasSubstr("00:30:00"));
  ASSERT_EQ(lab.srtctl({"init", "--force"}).status, 0);
  EXPECT_THAT(
      lab.read("srtslurm.yaml"),
      AllOf(HasSubstr("cluster: lab\n"), HasSubstr("default_partition: batch\n"), HasSubstr("gpus_per_node: 4\n"),
            HasSubstr("use_segment_sbatch_directive: false\n"), HasSubstr("Other partitions: short")));
  const Outcome examined = lab.srtctl({"doctor"});
  EXPECT_EQ(examined.status, 0) << examined;
  EXPECT_THAT(examined.out,
              AllOf(HasSubstr("ok       pyxis"), HasSubstr("warning  etcd"), HasSubstr("etcd-io/etcd/releases")));
  EXPECT_EQ(lab.srtctl({"apply", "-f", lab.write("recipe.yaml", short_recipe()), "--simulate", "--wait"}).status, 0);
}

TEST_F(Site, AHiddenPartitionMayBeNamedButIsNotProposed) {
  if (::geteuid() != 0) GTEST_SKIP() << "skipped: only root can be a second user";
  // Slurm hides nothing from the user who runs it.
  const Lab lab(1, "PartitionName=reserved Nodes=node01 Hidden=YES");
  EXPECT_THAT(lab.srtctl_as_colleague({"init", "-o", "-"}).out,
              AllOf(HasSubstr("partition: batch\n"), Not(HasSubstr("reserved"))));
  lab.write("srtslurm.yaml", lab.srtctl_as_colleague({"init", "-p", "reserved", "-o", "-"}).out);
  EXPECT_THAT(lab.srtctl_as_colleague({"doctor"}).out, HasSubstr("ok       partition: reserved"));
}

TEST_F(Site, DoctorNamesEachFaultWithItsRemedy) {
  Lab lab(1);
  lab.write(
      "srtslurm.yaml",
      "default_partition: batch\ngpus_per_node: 8\ncompute_arch: aarch64\ncompute_binaries: {aarch64: /no/srtctl}\n"
      "default_mounts: {/no/cache: /cache}\n");
  lab.write("configs/etcd", "not executable");
  const Outcome examined = lab.srtctl({"doctor", "--json"});
  EXPECT_EQ(examined.status, 1);
  Words failed;
  const Json report = examined.json();
  for (const Json& check : report["checks"].items()) {
    if (check["status"].text() != "failed") continue;
    failed.push_back(check["check"].text());
    EXPECT_NE(check["help"].text(), "") << dump_json(check);
  }
  EXPECT_THAT(failed, IsSupersetOf({"sbatch", "compute-side srtctl", "default_mounts", "etcd"}));
}

}  // namespace srtctl::test
