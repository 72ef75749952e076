#include "tests/compile/compiling.hpp"

namespace srtctl::test {

TEST(Versions, AFlagThatTheRecipesVersionLacksIsWarnedOf) {
  const std::string vllm = "vllm-router-disagg";
  const std::string trtllm = "trtllm-dynamo-disagg";
  const std::string sglang = "sglang-dynamo-disagg";
  const std::string no_ids = " has no `--device-ids`";
  const std::string no_nats = " sends its events through NATS";
  const std::tuple<std::string, Words, std::string> cases[] = {
      {vllm, {"model.container=vllm/vllm-openai:v0.23.0"}, "vLLM 0.23.0" + no_ids},
      {vllm, {"model.container=vllm/vllm-openai-rocm:v0.20.0-ubuntu2404@sha256:46da"}, "vLLM 0.20.0" + no_ids},
      {vllm, {"model.container=/images/vllm+vllm-openai+v0.9.2.sqsh"}, "vLLM 0.9.2" + no_ids},
      {vllm, {"roles.decode.container=/images/vllm-0.21.sqsh"}, "vLLM 0.21" + no_ids},
      {vllm, {"identity.frameworks.vllm=0.20"}, "vLLM 0.20" + no_ids},
      {vllm, {"identity.container.image=vllm/vllm-openai:v0.22.0"}, "vLLM 0.22.0" + no_ids},
      {vllm,
       {"model.container=nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.2.1"},
       "the vLLM in Dynamo's image 1.2.1" + no_ids},
      {vllm, {"model.container=vllm/vllm-openai:v0.23.0", "engine.set_visible_devices=true"}, ""},
      {vllm, {"model.container=vllm/vllm-openai:v0.24.0"}, ""},
      {vllm, {"model.container=vllm/vllm-openai:nightly-dev-arm64-cu13.0.1-426e59f"}, ""},
      {vllm, {"model.container=/vllm-0.9/latest.sqsh"}, ""},
      {"vllm-multinode",
       {"model.container=vllm/vllm-openai:v0.10.2", "engine.set_visible_devices=true"},
       "vLLM 0.10.2 has no `--nnodes`"},
      {"vllm-dynamo-disagg",
       {"dynamo.source.pypi=0.8.1", "dynamo.event_plane=nats"},
       "Dynamo 0.8.1 has no `--disaggregation-mode`"},
      {trtllm,
       {"model.container=nvcr.io/nvidia/ai-dynamo/tensorrtllm-runtime:1.3.0-efa"},
       "Dynamo 1.3.0 has no `--publish-metrics`"},
      {trtllm, {"identity.frameworks.dynamo=1.3.0", "engine.publish_metrics=false"}, ""},
      {trtllm, {"dynamo.install=true", "dynamo.source.wheel=1.5.0.dev20260917"}, ""},
      {sglang, {"dynamo.source.pypi=1.2.1"}, "Dynamo 1.2.1" + no_nats},
      {sglang, {"dynamo.source.pypi=1.3.0.dev20260614"}, "Dynamo 1.3.0.dev20260614" + no_nats},
      {sglang, {"dynamo.source.pypi=1.3.0.dev20260710"}, ""},
      {sglang, {"dynamo.source.pypi", "dynamo.source.rev=v1.1.0"}, "Dynamo 1.1.0" + no_nats},
      {sglang, {"dynamo.source.pypi", "dynamo.source.rev=1a2b3c4d"}, ""},
      {sglang, {"dynamo.source.pypi=1.2.1", "dynamo.event_plane=zmq"}, ""},
      {"schema-1", {"dynamo.version=1.2.1"}, ""},
  };
  for (const auto& [name, edits, warning] : cases) {
    const Words findings = findings_of(compiled(example(name), edits));
    if (warning.empty()) {
      EXPECT_THAT(findings, IsEmpty()) << join(edits, " ");
    } else {
      EXPECT_THAT(findings, ElementsAre(StartsWith("warning[version-too-old] " + warning))) << join(edits, " ");
    }
  }
}

TEST(Versions, TheEnvironmentOrTheClusterFileReplacesTheIndexOfPreReleases) {
  const auto index_with = [](const TextMap& environment, const std::optional<std::string>& of_cluster) {
    compile::Settings settings{.environment = environment};
    settings.cluster.dynamo_index_url = of_cluster;
    const plan::Plan plan = planned(compiled(example("sglang-dynamo-disagg"), {}, settings));
    return step_of(plan, "frontend-0").env.get("DYNAMO_INDEX_URL", "inherited");
  };
  EXPECT_EQ(index_with({}, std::nullopt), "inherited");
  EXPECT_EQ(index_with({}, "https://site.example"), "https://site.example");
  EXPECT_EQ(index_with({}, ""), "");
  EXPECT_EQ(index_with({{"DYNAMO_INDEX_URL", "https://mine.example"}}, "https://site.example"), "inherited");
  EXPECT_EQ(index_with({{"PIP_EXTRA_INDEX_URL", "https://mine.example"}}, "https://site.example"), "");
}

}  // namespace srtctl::test
