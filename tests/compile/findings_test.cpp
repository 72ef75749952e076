#include <regex>
#include <set>

#include "tests/compile/compiling.hpp"

namespace srtctl::test {
namespace {

struct FindingCase {
  std::string example;
  Words edits;
  std::string finding;
};

const std::string kSingle = "sglang-single";
const std::string kPair = "sglang-router-disagg";

void expect_only(const std::vector<FindingCase>& cases) {
  for (const auto& [name, edits, finding] : cases) {
    const compile::Compilation compilation = compiled(example(name), edits);
    EXPECT_THAT(findings_of(compilation), ElementsAre(StartsWith(finding))) << join(edits, " ");
    EXPECT_EQ(compilation.variants.at(0).plan.has_value(), finding.starts_with("warning")) << join(edits, " ");
    const Diagnostics findings = compilation.findings();
    for (const Diagnostic& found : findings.items()) EXPECT_GT(found.where.line, 0) << found.message;
  }
}

}  // namespace

TEST(Findings, WhatWouldWasteAnAllocationIsAnError) {
  expect_only({
      {kSingle,
       {"roles.agg.args.tensor-parallel-size=16"},
       "error[too-few-gpus] each agg worker has 8 GPUs, but sglang uses 16"},
      {kSingle, {"roles.agg.args.dp_size=2"}, "error[too-few-gpus]"},
      {"trtllm-serve-single", {"roles.agg.args.pipeline_parallel_size=2"}, "error[too-few-gpus]"},
      {"vllm-multinode", {"roles.agg.args.data-parallel-size=2"}, "error[too-few-gpus]"},
      {"vllm-dynamo-disagg", {"roles.decode.args.data-parallel-size=6"}, "error[data-parallel-layout]"},
      {kPair, {"roles.prefill.workers=3"}, "error[workers-do-not-fit] only 0 of 1 decode worker"},
      {"mocker-dynamo", {"roles.agg.workers=9"}, "error[workers-do-not-fit] 9 workers cannot share 8 GPUs"},
      {"atom-atomesh-disagg",
       {"roles.decode.nodes=2"},
       "error[workers-do-not-fit] this atom worker must fit on one node"},
      {"trtllm-dynamo-disagg",
       {"roles.decode.gpus=7", "roles.decode.args.tensor_parallel_size=7"},
       "error[workers-do-not-fit] TRT-LLM cannot run on 4 + 3"},
      {kPair,
       {"roles.prefill.args.disaggregation-bootstrap-port=30001"},
       "error[port-clash] prefill-1 cannot have 30001"},
      {"services", {"services[0].nodes", "services[0].readiness.http.port=8000"}, "error[port-clash]"},
      {"vllm-router-disagg", {"roles.decode.args.device-ids=0,1,2,3"}, "error[gpu-clash]"},
      {kSingle, {"roles.agg.args.context-length=1151"}, "error[context-too-short] agg workers take 1149 tokens"},
      {kSingle, {"roles.agg.args.context-length=1153"}, "warning[context-too-short] agg workers take 1151 tokens"},
      {kPair, {"roles.prefill.args.context-length=1023"}, "error[context-too-short]"},
      {kSingle,
       {"benchmark.isl", "benchmark.osl", "benchmark.concurrencies", "benchmark.type=gsm8k",
        "roles.agg.env.SGLANG_SIMULATE_ACC_LEN=\"2.5\""},
       "error[forced-acceptance]"},
      {"vllm-multinode", {"benchmark.env.DURATION=7200"}, "error[time-limit-too-short]"},
      {"tilert-disagg", {"frontend.args"}, "error[tilert-router] TileRT's router does not start"},
      {"tilert-disagg",
       {"benchmark.type=sa-bench", "benchmark.isl=8", "benchmark.osl=8", "benchmark.concurrencies=[1]"},
       "error[tilert-router] `sa-bench` streams"},
      {kSingle, {"extra_mount=['/a,b:/c']"}, "error[bad-mount]"},
      {kSingle, {"extra_mount=[/a]"}, "error[bad-mount]"},
      {kSingle, {"container_mounts./a=relative"}, "error[bad-mount]"},
  });
}

TEST(Findings, KeysThatDoNotGoTogetherAreAnError) {
  expect_only({
      {kSingle, {"roles.agg.workers=2"}, "error[conflicting-keys] `sglang` has no router"},
      {"vllm-dynamo-disagg",
       {"dynamo.sidecar=true", "engine.dp_launch_mode=per_gpu", "roles.decode.nodes=1",
        "roles.decode.args.data-parallel-size=4"},
       "error[conflicting-keys] a sidecar needs `dp_launch_mode: per_node`"},
      {kSingle, {"engine=vllm"}, "error[conflicting-keys] the frontend `sglang` cannot serve vllm"},
      {kSingle, {"frontend.enable_multiple_frontends"}, "error[conflicting-keys] there can be only one"},
      {kSingle,
       {"benchmark.placement.node=last_decode"},
       "error[conflicting-keys] `last_decode` needs a decode worker"},
      {kSingle, {"benchmark.command=x"}, "error[conflicting-keys] a `sa-bench` benchmark does not read `command`"},
      {kSingle, {"roles.agg.nodes=0"}, "error[bad-value] a role cannot have 0 nodes"},
      {kSingle, {"roles"}, "error[no-workers]"},
      {kSingle, {"resources.gpu_type"}, "error[missing-field]"},
      {kSingle, {"slurm.time_limit=2h"}, "error[bad-value] `2h` is not a time limit"},
      {kSingle, {"health_check.extra_fatal_log_patterns=['(']"}, "error[bad-value]"},
      {kSingle, {"profiling.type=nsys"}, "error[bad-profiling]"},
      {kPair, {"roles.decode.gpus"}, "error[conflicting-keys] with `colocate`"},
      {"sglang-heterogeneous", {"frontend.placement.node=dedicated"}, "error[conflicting-keys] a heterogeneous job"},
      {"sglang-heterogeneous",
       {"roles.prefill.args.disaggregation-transfer-backend", "roles.decode.args.disaggregation-transfer-backend"},
       "error[bad-service]"},
      {"mocker-dynamo", {"dynamo.top_of_tree=true"}, "error[conflicting-keys] Dynamo can come from only one source"},
      {"mocker-dynamo", {"engine.connector=nixl"}, "error[unknown-field]"},
      {"vllm-dynamo-disagg", {"engine.connector=nxil"}, "error[bad-value] the connector `nxil`"},
      {"atom-atomesh-disagg", {"roles.decode.args.tp=8"}, "error[conflicting-keys] srtctl sets `tp`"},
      {"tilert-disagg", {"engine=vllm"}, "error[conflicting-keys] give `engine` at the top or on every role"},
      {"services", {"services[0].command"}, "error[bad-service]"},
      {"services", {"services[0].name=../x"}, "error[bad-service]"},
      {"services", {"services[0].name=agg-0"}, "error[bad-service] a service cannot be called `agg-0`"},
      {"services", {"services[0].terminal=true"}, "error[bad-service]"},
      {"schema-1", {"resources.gpus_per_decode=many"}, "error[wrong-type] `gpus_per_decode` must be a whole number"},
  });
}

TEST(Findings, WhatMayMisleadIsAWarning) {
  expect_only({
      {kSingle, {"roles.agg.args.tensor-parallel-size=4"}, "warning[idle-gpus]"},
      {kSingle, {"roles.agg.nodes=2", "roles.agg.gpus=8"}, "warning[idle-nodes] 1 of 2 worker nodes"},
      {kPair, {"roles.prefill.args.page-size=64", "roles.decode.args.page_size=1"}, "warning[roles-disagree]"},
      {kSingle,
       {"roles.agg.args.speculative-algorithm=EAGLE", "benchmark.use_chat_template=false"},
       "warning[speculation-without-template]"},
      {"vllm-multinode", {"benchmark.command=bash agentic.sh"}, "warning[short-grace-period]"},
      {"vllm-multinode", {"benchmark.env.DURATION=3000"}, "warning[time-limit-tight]"},
      {"mocker-dynamo", {"dynamo.source"}, "warning[default-dynamo] Dynamo 0.8.0"},
      {"services", {"host_setup.commands=['true && /usr/bin/sudo x']"}, "warning[host-sudo]"},
      {kSingle, {"environment.HF_TOKEN=hf_abcdefgh"}, "warning[literal-secret]"},
      {kSingle, {"roles.agg.args.trust-remote-code=yes"}, "warning[ambiguous-value]"},
      {kSingle, {"extra_mount=['$NOWHERE/a:/a']"}, "warning[unset-variable]"},
      {kSingle, {"roles.agg.args.model-path=/other"}, "warning[unused-key] `model-path`"},
      {kSingle, {"frontend.args.policy=random"}, "warning[unused-key] `args`"},
      {kPair, {"roles.decode.env.CUDA_VISIBLE_DEVICES=0"}, "warning[unused-key]"},
      {kSingle, {"model.stage_dir=/raid/m"}, "warning[unused-key] `stage_dir`"},
      {kSingle, {"observability.enable_otel=true"}, "warning[unused-key] `enable_otel`"},
      {kSingle, {"infra.etcd_nats_dedicated_node=true"}, "warning[idle-nodes]"},
      {kSingle, {"frontend.placement.node=dedicated", "benchmark"}, "warning[idle-nodes]"},
      {kSingle, {"reporting.s3.bucket=b"}, "warning[unused-key] `s3`"},
      {kSingle, {"benchmark.ils"}, "warning[bad-edit] the recipe has no `benchmark.ils`"},
      {"sglang-sidecar", {"dynamo.sidecar_context_length=8"}, "warning[unused-key] `sidecar_context_length`"},
  });
}

TEST(Findings, NoneFiresOnWhatWorks) {
  for (const auto& [name, edits] : std::vector<std::pair<std::string, Words>>{
           {kSingle, {"roles.agg.args.dp-size=8", "roles.agg.args.enable-dp-attention=true"}},
           {kSingle, {"roles.agg.args.context-length=1154", "roles.agg.env.SGLANG_SIMULATE_ACC_LEN=3"}},
           {kSingle,
            {"benchmark.isl", "benchmark.osl", "benchmark.concurrencies", "benchmark.type=gsm8k",
             "roles.agg.env.SGLANG_SIMULATE_ACC_LEN=-1"}},
           {kPair, {"roles.prefill.args.context-length=1026"}},
           {kSingle, {"roles.agg.args.model-path=Qwen/Qwen3-8B", "environment.HF_TOKEN=$HF_TOKEN"}},
           {"vllm-multinode", {"benchmark.req_rate=inf", "benchmark.use_chat_template=true"}},
           {kSingle, {"benchmark.client_placement=head", "backend.type=sglang"}}}) {
    EXPECT_THAT(findings_of(compiled(example(name), edits)), IsEmpty()) << join(edits, " ");
  }
}

TEST(Findings, IndependentErrorsComeInOnePassWithoutTheirConsequences) {
  EXPECT_THAT(findings_of(compiled(example(kSingle), {"benchmark.isl=long", "model.precison=fp8",
                                                      "roles.agg.args.tensor-parallel-size=16"})),
              UnorderedElementsAre(StartsWith("error[wrong-type]"), StartsWith("error[unknown-field]"),
                                   StartsWith("error[too-few-gpus]")));
  for (const auto& [right, wrong] :
       TextMap{{"prefill_nodes", "prefil_nodes"}, {"sglang_config", "sglang_confg"}, {"backend", "backedn"}}) {
    const Diagnostics findings = compiled(replace_all(example("schema-1"), right, wrong)).findings();
    EXPECT_THAT(findings.items(), ElementsAre(Field(&Diagnostic::advice, "did you mean `" + right + "`?")))
        << render_text(findings);
  }
}

TEST(Findings, AnImageThatIsMeantAsAFileOrAnAliasStopsALaunch) {
  compile::Settings settings;
  settings.purpose = compile::Purpose::launch;
  settings.cluster.containers = {{"sglang-latest", "/images/sglang.sqsh"}};
  const auto findings = [&](const std::string& image) {
    return findings_of(compiled(example(kSingle), {"model.container=" + image}, settings));
  };
  for (const char* image : {"images/sglang.sqsh", "sglang-latset"})
    EXPECT_THAT(findings(image), ElementsAre(StartsWith("error[image-name]"))) << image;
  for (const char* image : {"sglang-latest", "./sglang.sqsh", "ubuntu", "org/sglang:latest"})
    EXPECT_THAT(findings(image), IsEmpty()) << image;
}

TEST(Findings, AnotherKindOfFileGetsOneMessage) {
  EXPECT_THAT(findings_of(compiled("default_account: a\ndefault_partition: b\n")),
              ElementsAre(StartsWith("error[not-a-recipe]")));
}

TEST(Findings, AnUnsetVariableInAPathStopsALaunch) {
  const Words mount{"extra_mount=['$DATA/a:/a']"};
  EXPECT_THAT(findings_of(compiled(example(kSingle), mount, {.purpose = compile::Purpose::launch})),
              ElementsAre(StartsWith("error[unset-variable]")));
  EXPECT_THAT(findings_of(compiled(example(kSingle), mount,
                                   {.environment = {{"DATA", "/d"}}, .purpose = compile::Purpose::launch})),
              IsEmpty());
}

TEST(Findings, ACommentSilencesALintButNotABrokenRecipe) {
  const std::string text = example(kSingle);
  const auto with = [&](const std::string& lines) { return replace_all(text, "      tensor-parallel-size: 8", lines); };
  for (const std::string& allowed :
       {with("      tensor-parallel-size: 16  # srtctl: allow too-few-gpus"),
        with("      # srtctl: allow idle-gpus, too-few-gpus\n      tensor-parallel-size: 16"),
        "# srtctl: allow too-few-gpus\n" + with("      tensor-parallel-size: 16")}) {
    EXPECT_THAT(findings_of(compiled(allowed)), IsEmpty());
    EXPECT_TRUE(compiled(allowed).variants.at(0).plan);
  }
  EXPECT_THAT(findings_of(compiled(with("      tensor-parallel-size: 16  # srtctl: allow idle-gpus"))), SizeIs(1));
  EXPECT_THAT(findings_of(compiled(text + "typo: 1  # srtctl: allow unknown-field\n")), SizeIs(1));
}

TEST(Findings, ImpossiblePointsOfAGridAreSkippedUnlessAllAre) {
  const compile::Compilation some = compiled(example("sweep"), {"sweep.tp=[8, 16]"});
  EXPECT_THAT(findings_of(some), ElementsAre(StartsWith("warning[workers-do-not-fit] skipped: ")));
  EXPECT_EQ(
      std::ranges::count_if(some.variants, [](const compile::Variant& variant) { return variant.plan.has_value(); }),
      2);
  EXPECT_TRUE(compiled(example("sweep"), {"sweep.tp=[16]"}).findings().has_errors());
}

TEST(Findings, TheManualExplainsEveryName) {
  const std::string manual = must(read_file(source_root() / "docs/lints.md"));
  const std::regex named(R"re([,?:]\s+"([a-z]+(-[a-z0-9]+)+)"\s*[,:])re");
  const std::regex raised(R"((\.|>)(error|warning)\(|Severity::|refuse\(span)");
  std::set<std::string> names;
  for (const char* folder : {"yaml", "cluster", "recipe", "compile"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_root() / "srtctl" / folder)) {
      const std::string text = entry.path().extension() == ".cpp" ? must(read_file(entry.path())) : "";
      for (const std::string_view piece : split(text, ';')) {
        const std::string statement(piece);
        std::smatch start;
        std::smatch name;
        if (!contains(statement, "\"") || !std::regex_search(statement, start, raised)) continue;
        if (std::regex_search(start[0].second, statement.cend(), name, named)) names.insert(name[1]);
      }
    }
  }
  EXPECT_THAT(names, IsSupersetOf({"duplicate-key", "port-clash", "unknown-field"}));
  for (const std::string& name : names) EXPECT_TRUE(contains(manual, "`" + name + "`")) << name;
}

}  // namespace srtctl::test
