#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

const std::string kOldRecipe = R"(# Why this exists.
name: old
model: {path: /m, container: img, precision: fp8}
resources:
  gpu_type: h100
  agg_nodes: 1
  agg_workers: 2  # Two halves.
frontend: {type: sglang}
# The engine.
backend:
  sglang_config:
    aggregated:
      # Tuned by a sweep.
      mem-fraction-static: 0.80
      tp-size: 2
benchmark: {type: custom, command: run, isl: 8}
)";

}  // namespace

TEST(Migrate, KeepsCommentsAndOrderAndWritesOutTheOldDefaults) {
  const Outcome outcome = Workspace().srtctl({"migrate", "-f", "-"}, kOldRecipe);
  EXPECT_EQ(outcome.out, R"(# Why this exists.
schema: 2
name: old
model:
  path: /m
  container: img
  precision: fp8
resources:
  gpu_type: h100
  gpus_per_node: 4
frontend:
  type: sglang-router
# The engine.
engine: sglang
roles:
  agg:
    nodes: 1
    workers: 2  # Two halves.
    args:
      # Tuned by a sweep.
      mem-fraction-static: 0.80
      tp-size: 2
      enable-metrics: false
benchmark:
  type: custom
  command: run
observability:
  tachometer:
    enabled: false
)");
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("`isl` has no effect"), HasSubstr("frontend: adds --prometheus-port")));
}

TEST(Migrate, RewritesAFolderInPlaceOnceAndABadFileStopsNoOther) {
  const Workspace here;
  here.write("r/a.yaml", "name: [broken\n");
  const Path private_file = here.write("r/b.yaml", kOldRecipe, 0600);
  EXPECT_EQ(here.srtctl({"migrate", "-f", "r"}).status, 2);
  EXPECT_EQ(here.srtctl({"migrate", "-f", "r", "--in-place"}).status, 1);
  const std::string migrated = here.read("r/b.yaml");
  EXPECT_THAT(migrated, HasSubstr("schema: 2"));
  EXPECT_EQ(here.read("r/a.yaml"), "name: [broken\n");
  EXPECT_EQ(std::filesystem::status(private_file).permissions(), std::filesystem::perms(0600));
  EXPECT_EQ(here.srtctl({"migrate", "-f", "r/b.yaml", "--in-place", "--json"}).json()["status"], Json("unchanged"));
  EXPECT_EQ(here.read("r/b.yaml"), migrated);
}

TEST(Migrate, OverridesAndZipGroupsKeepTheirMeaning) {
  const Workspace here;
  here.write("r.yaml", R"(
shared: &shared {tp-size: 2}
base:
  name: v
  model: {path: /m, container: img, precision: fp8}
  resources: {gpu_type: h100, prefill_nodes: 1, prefill_workers: 1, gpus_per_prefill: 2, decode_nodes: 1, decode_workers: 1, gpus_per_decode: 2}
  infra: {etcd_nats_dedicated_node: true, nats_max_payload_mb: 8}
  dynamo: {version: 1.0.0}
  backend: {sglang_config: {prefill: *shared, decode: *shared}}
override_together: {infra: {etcd_nats_dedicated_node: false}, dynamo: {hash: abc1234}}
zip_override_size:
  resources: {decode_nodes: [0, 2], gpus_per_decode: [null, 8]}
  backend: {sglang_config: {decode: {tp-size: [2, 8], cuda-graph-bs: [[1, 2]]}}}
)");
  const Json report = here.srtctl({"migrate", "-f", "r.yaml", "--in-place", "--json"}).json();
  EXPECT_EQ(report["status"], Json("migrated"));
  EXPECT_EQ(report["differences"], Json(Json::Array{}));
  EXPECT_THAT(here.read("r.yaml"), AllOf(HasSubstr("nodes: [colocate, 2]"), Not(HasSubstr("backend"))));
  EXPECT_THAT(here.srtctl({"validate", "--strict", "r.yaml"}).out, HasSubstr("3 variants: 0 errors, 0 warnings"));
}

TEST(ResolveOverride, WritesEachVariantBesideItsFile) {
  const Workspace here;
  here.write("r.yaml", must(read_file(source_root() / "recipes/examples/overrides.yaml")));
  EXPECT_EQ(here.srtctl({"resolve-override", "-f", "r.yaml", "--set", "benchmark.isl=64"}).out,
            "r_eager.yaml\nr_size_0.yaml\nr_size_1.yaml\n");
  EXPECT_THAT(here.read("r_size_1.yaml"),
              AllOf(StartsWith("schema: 2\nname: overrides_size_1\n"), HasSubstr("gpus: 4"), HasSubstr("isl: 64")));
  EXPECT_EQ(here.srtctl({"validate", "--strict", "r_size_1.yaml"}).status, 0);
  EXPECT_THAT(here.srtctl({"resolve-override", "-f", "r.yaml:zip*", "--stdout"}).out, HasSubstr("# --- size_1 ---\n"));
  EXPECT_EQ(here.srtctl({"resolve-override", "-f", "r_eager.yaml"}).status, 1);
}

}  // namespace srtctl::test
