#include "tests/inferencex/project.hpp"

namespace srtctl::test {

class Launcher : public Test {
 protected:
  void SetUp() override { write_later_project(space_); }

  Outcome dry_run(const Words& more) const { return space_.srtctl(matrix_dry_run(more)); }
  Json plan_of(const std::string& key, const Words& flags = {"--no-evals"}) const {
    Words words{key};
    append(words, flags);
    const Outcome shown = dry_run(words);
    EXPECT_EQ(shown.status, 0) << shown;
    return shown.json()["plan"];
  }
  void add_rules(const std::string& rules) {
    space_.write(".srtctl.yaml", space_.read(".srtctl.yaml") + "rules:\n" + rules);
  }
  void add_shipped_rules() {
    space_.write(".srtctl.yaml",
                 space_.read(".srtctl.yaml") + must(read_file(source_root() / "launchers/inferencex/srtctl.yaml")));
  }
  void move_to_cluster(const std::string& name) {
    for (const char* file : {"master.yaml", "configs/runners.yaml"}) space_.edit(file, "lab-a", name);
  }
  void add_to_record(const std::string& lines) { space_.write("configs/runners.yaml", kLaterRunners + lines); }

  /// The key `old` has a whole recipe of schema 1, whose model is an alias.
  void write_earlier_project(const std::string& settings) {
    space_.write(
        "master.yaml",
        replace_all(master_entry("old", "multinode: true\n" +
                                            fixed_scenario(
                                                "{conc-list: [32], spec-decoding: mtp, prefill: {num-worker: 1, tp: 4, "
                                                "ep: 1, dp-attn: no, additional-settings: "
                                                "[CONFIG_FILE=recipes/old.yaml, " +
                                                settings + "]}, decode: {num-worker: 0, tp: 4, ep: 1, dp-attn: no}}")),
                    "sglang", "dynamo-vllm"));
    space_.write("configs/runners.yaml", kEarlyRunners);
    space_.write("multi/old.yaml",
                 "name: old\nmodel: {path: toy, container: alias, precision: fp8}\n"
                 "resources: {gpu_type: h100, gpus_per_node: 4, agg_nodes: 1, agg_workers: 1}\n"
                 "benchmark: {type: sa-bench, isl: 8192, osl: 1024, concurrencies: [32]}\n"
                 "backend: {type: vllm, vllm_config: {aggregated: {tensor-parallel-size: 4, " +
                     kVllmDraft + "}}}\n");
  }

  Workspace space_;
};

TEST_F(Launcher, ItsFilesAreReadAsPeopleSaveThem) {
  space_.write("infx/golden_al_distribution/toy_mtp.yaml", "Toy: {thinking_on: {'2': '2.49'}}\n");
  space_.write("benchmarks/runtime_settings.sh", "# Old Mac.\rexport\tONE='x # y' \r  export TWO=2\rTHREE=3\r");
  const Outcome shown = dry_run({"agent-1", "--no-evals"});
  ASSERT_EQ(shown.status, 0) << shown;
  EXPECT_EQ(shown.json()["plan"]["acceptance_length"], Json(2.49));
  EXPECT_EQ(shown.json()["plan"]["environment"]["ONE"], "x # y");
  EXPECT_THAT(shown.err, AllOf(HasSubstr("`export TWO=2` is left out"), HasSubstr("`THREE=3` is left out")));

  for (const char* text : {"default: {gsm8k: '0.9'}\n", "gsm8k: 0.9\n"}) {
    space_.write("infx/evals/thresholds.yaml", text);
    const Json plan = plan_of("fixed", {"--all-evals"});
    EXPECT_EQ(plan["benchmarks"].items().at(0)["scoring"]["thresholds"]["gsm8k"], Json(0.9));
  }
}

TEST_F(Launcher, AFaultInOneOfItsFilesIsNamed) {
  const Path thresholds = "infx/evals/thresholds.yaml";
  for (const auto& [text, cause] : {std::pair{"default:\n\tgsm8k: 0.9\n", "thresholds.yaml:2: "},
                                    {"default: {gsm8k: 90}\n", "from 0 to 1, not `90`"},
                                    {"default: 0.9\n", "`default` must be a mapping"},
                                    {"defaults: {gsm8k: 0.9}\n", "the threshold of `defaults` must be a number"}}) {
    space_.write(thresholds, text);
    EXPECT_THAT(dry_run({"fixed", "--all-evals"}).err, HasSubstr(cause));
  }
  space_.write("infx/golden_al_distribution/toy_mtp.yaml", "Toy:\n\tthinking_on: {2: 2.49}\n");
  EXPECT_THAT(dry_run({"agent-1", "--no-evals"}).err, HasSubstr("toy_mtp.yaml:2: "));
  add_rules("- {when: {multinode: 'True', cluster: 'a, b'}, time_limit: '1:00:00'}\n");
  EXPECT_THAT(dry_run({"fixed"}).err, AllOf(HasSubstr("true or false"), HasSubstr("in brackets")));
}

TEST_F(Launcher, AnAgenticRowGetsTheLengthOfItsCurveInEachEngine) {
  EXPECT_THAT(
      step_of(plan_of("agent-1"), "agg")["argv"].items(),
      Contains(Json(
          R"({"method":"mtp","num_speculative_tokens":2,"rejection_sample_method":"synthetic","synthetic_acceptance_length":2.49})")));
  space_.write("single/toy/one.yaml",
               toy_fragment("sglang", "tp-size: 4, speculative-algorithm: NEXTN, speculative-num-steps: 3"));
  EXPECT_EQ(step_of(plan_of("agent-1"), "agg")["env"]["SGLANG_SIMULATE_ACC_LEN"], "3");
  space_.write(
      "single/toy/one.yaml",
      toy_fragment("trtllm", "tensor_parallel_size: 4, speculative_config: {decoding_type: MTP, max_draft_len: 2}"));
  const Json plan = plan_of("agent-1");
  EXPECT_EQ(step_of(plan, "agg")["env"]["TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS"], "1.49");
  EXPECT_DOUBLE_EQ(plan["acceptance_length"].number().value(), 2.49);
}

TEST_F(Launcher, AtomAndTokenSpeedGetTheLengthAsAnArgument) {
  const TextMap arguments{{"atom", "method: mtp, num-speculative-tokens: 2"},
                          {"tokenspeed",
                           "tensor-parallel-size: 4, speculative-algorithm: MTP, speculative-num-steps: 2, "
                           "enable-speculative-sampling: true"}};
  const TextMap flags{{"atom", "--spec-decode-acceptance-length 2.49"},
                      {"tokenspeed", "--synthetic-acceptance-length 2.49"}};
  for (const auto& [engine, draft] : arguments) {
    const std::string fragment = toy_fragment(engine, draft);
    space_.write("single/toy/one.yaml",
                 replace_all(fragment, "{type: " + engine, engine == "atom" ? "{type: atomesh" : "{type: dynamo"));
    const Json plan = plan_of("agent-1");
    std::string command;
    const Json step = step_of(plan, "agg");
    for (const Json& word : step["argv"].items()) command += word.text() + " ";
    EXPECT_THAT(command, AllOf(HasSubstr(flags.get(engine)), Not(HasSubstr("enable-speculative-sampling"))));
    EXPECT_EQ(plan["acceptance_length"], Json(2.49));
  }
}

TEST_F(Launcher, TileRtGetsTheLengthOnlyInItsDecodeRole) {
  space_.edit("master.yaml", "num-nodes: 2, ", "");
  space_.edit("master.yaml", "worker: {tp: 8, ep: 1, dp-attn: false}", kTwoRoles);
  space_.write("multi/toy/two.yaml",
               "name: toy\nresources: {gpu_type: b200}\n"
               "frontend: {type: tilert-router, enable_multiple_frontends: false, args: {model-path: /model}}\n"
               "roles:\n  prefill: {engine: vllm, nodes: 1, workers: 1, args: {tensor-parallel-size: 4, " +
                   kVllmDraft +
                   "}}\n  decode: {engine: tilert, nodes: 1, workers: 1, env: {TILERT_SIMULATE_ACC_LEN: '9'},\n"
                   "    args: {model: toy, with-mtp: true, num-mtp: 3}}\n");
  const Json plan = plan_of("agent");
  EXPECT_EQ(plan["acceptance_length"].number(), 3);
  EXPECT_EQ(step_of(plan, "decode")["env"]["TILERT_SIMULATE_ACC_LEN"], "3");
  EXPECT_EQ(step_of(plan, "decode")["env"]["TILERT_SIMULATE_ACC_METHOD"], "match-expected");
  EXPECT_THAT(dump_json(step_of(plan, "prefill")), AllOf(Not(HasSubstr("synthetic")), Not(HasSubstr("SIMULATE"))));
  EXPECT_THAT(dump_json(plan_of("agent", {"--all-evals"})["steps"]), Not(HasSubstr("SIMULATE")));
}

TEST_F(Launcher, ARoleLosesTheArgumentsThatARuleNamesOnlyAtAFixedLength) {
  space_.edit("multi/toy/two.yaml", "args: {", "args: {tool_call_parser: toy, reasoning-parser: toy, ");
  add_rules("- {when: {model-prefix: to*}, unset_args_if_fixed: [tool-call-parser, absent]}\n");
  EXPECT_THAT(dump_json(step_of(plan_of("agent"), "agg")["argv"]),
              AllOf(Not(HasSubstr("tool")), HasSubstr("--reasoning-parser")));
  for (const Json& plan : {plan_of("fixed"), plan_of("agent", {"--all-evals"})})
    EXPECT_THAT(dump_json(step_of(plan, "agg")["argv"]), HasSubstr("tool"));
}

TEST_F(Launcher, AnAdaptiveDraftGetsNoLength) {
  space_.edit("multi/toy/two.yaml", "2}'", R"(2, "enable_adaptive_verification": true}')");
  EXPECT_TRUE(plan_of("agent")["acceptance_length"].is_null());
}

TEST_F(Launcher, TheLengthFollowsAnEditOfTheDraft) {
  const std::string edit = R"(roles.agg.args.speculative-config={"method": "mtp", "num_speculative_tokens": 1})";
  EXPECT_EQ(plan_of("agent", {"--no-evals", "--set", edit})["acceptance_length"], Json(1.8));
}

TEST_F(Launcher, EvalsAndFixedLengthRowsLoseTheRecipesOwnLength) {
  space_.edit("multi/toy/two.yaml", "2}'",
              R"(2, "rejection_sample_method": "synthetic", "synthetic_acceptance_length": 2.9}')");
  EXPECT_EQ(plan_of("agent")["acceptance_length"], Json(2.49));
  for (const Json& plan : {plan_of("fixed"), plan_of("agent", {"--all-evals"})}) {
    EXPECT_THAT(step_of(plan, "agg")["argv"].items(),
                Contains(Json(R"({"method":"mtp","num_speculative_tokens":2,"rejection_sample_method":"block"})")));
  }
}

TEST_F(Launcher, ARowWhoseLengthCannotBeWorkedOutIsRefused) {
  const auto refusal = [&](std::string_view curve) {
    space_.write("infx/golden_al_distribution/toy_mtp.yaml", curve);
    const Outcome shown = dry_run({"agent", "--no-evals"});
    EXPECT_EQ(shown.status, 1);
    EXPECT_THAT(shown.out, Not(HasSubstr("planned")));
    return shown.err;
  };
  EXPECT_THAT(refusal("Toy: {thinking_on: {1: 1.8}}"), HasSubstr("no value for `thinking_on` with 2 draft tokens"));
  EXPECT_THAT(refusal("Toy: {thinking_on: {2: 3.5}}"), HasSubstr("which 2 draft tokens cannot reach"));
  space_.write(
      "infx/golden_al_distribution/identities.yaml",
      "a: {select: {model_prefixes: [toy], method: mtp}}\nb: {select: {model_prefixes: [toy], method: mtp}}\n");
  EXPECT_THAT(refusal(""), HasSubstr("the curves a and b fit equally well"));
  add_rules("- {when: {method: mtp}, acceptance_length: 2.2}\n");
  EXPECT_EQ(plan_of("agent")["acceptance_length"], Json(2.2));
}

TEST_F(Launcher, InTheEarlierFormatTheRowStatesTheLength) {
  write_earlier_project("SYNTHETIC_ACCEPTANCE=True, SYNTHETIC_ACCEPTANCE_LENGTH=2.27");
  EXPECT_EQ(plan_of("old")["acceptance_length"], Json(2.27));
  EXPECT_THAT(dump_json(plan_of("old", {"--all-evals"})["steps"]), Not(HasSubstr("synthetic")));
  const Outcome marked = dry_run({"old"});
  EXPECT_THAT(marked.err, HasSubstr("runs without its eval"));
  EXPECT_EQ(marked.json()["plan"]["benchmarks"].items().size(), 1U);

  write_earlier_project("OTHER=1");
  EXPECT_TRUE(plan_of("old")["acceptance_length"].is_null());
  write_earlier_project("SYNTHETIC_ACCEPTANCE=true");
  EXPECT_THAT(dry_run({"old"}).err, HasSubstr("SYNTHETIC_ACCEPTANCE_LENGTH must be a number"));
  add_to_record("");
  add_rules("- {checkpoint: /weights}\n");
  EXPECT_THAT(dry_run({"old"}).err, HasSubstr("SYNTHETIC_ACCEPTANCE has no effect in the later format"));
}

TEST_F(Launcher, AnAliasIsNeverAFolderOfRecipes) {
  write_earlier_project("OTHER=1");
  const Outcome refused = space_.srtctl({"matrix", "apply", "old", "--no-evals"});
  EXPECT_THAT(refused.err, HasSubstr("error[no-checkpoint]: `toy` stands for the checkpoint of example/Toy"));
  space_.write("srtslurm.yaml", "srtctl_root: multi\n");
  EXPECT_THAT(space_.srtctl({"preflight", "-f", "multi/old.yaml"}).err, HasSubstr("toy holds recipes, and no model"));
  add_rules(
      "- {when: {cluster: lab-*, precision: [fp4, fp8]}, checkpoint: /weights/toy}\n- {when: {precision: fp4}, "
      "checkpoint: /no}\n");
  const Json plan = plan_of("old");
  EXPECT_THAT(step_of(plan, "agg")["mounts"].items(), Contains(Json("/weights/toy:/model")));
  EXPECT_EQ(plan["environment"]["MODEL_PATH"], "/weights/toy");
}

TEST_F(Launcher, TheRecordGivesVariablesPartitionAndCheckpoint) {
  add_to_record(
      "    env: {CLASS: '@fabric.class', TWO: record}\n"
      "    models: {entries: {Toy: {root: shared, dir: a}, Toy@near: {root: local, dir: b}}}\n"
      "    slurm:\n      partition: p1\n      partitions: [p1, p2]\n      srun-args: [--container-remap-root, "
      "--mem=0]\n"
      "      volumes: {shared: {path: /shared}, local: {path: /local, visibility: node-local}}\n"
      "      srt-slurm: {fabric: {class: 104}, host-setup: {script: hook.sh, env: {CLASS: '@fabric.class'}}}\n");
  space_.edit("configs/runners.yaml", "labels: {", "labels: {'partition:p2': [lab_1], ");
  const Json plan = plan_of("agent", {"--no-evals", "--runner", "lab_1"});
  EXPECT_EQ(plan["sbatch"]["partition"], "p2");
  EXPECT_EQ(plan["time_limit_s"].number(), 8 * 3600);
  EXPECT_EQ(plan["environment"]["CLASS"], "104");
  EXPECT_EQ(plan["environment"]["TWO"], "record");
  EXPECT_EQ(plan["environment"]["AGENTIC_WARMUP_GRACE_PERIOD"], "1800");
  EXPECT_EQ(plan["environment"]["MODEL_PATH"], "/local/b");
  EXPECT_THAT(dump_json(step_of(plan, "host-setup")["argv"]), HasSubstr("CLASS=104"));

  const Json alone = plan_of("agent-1");
  EXPECT_EQ(alone["sbatch"]["partition"], "p1");
  EXPECT_FALSE(alone["environment"].contains("CONC_LIST"));
  EXPECT_FALSE(alone["environment"].contains("MODEL_PATH"));
  EXPECT_EQ(
      step_of(alone, "agg")["srun_options"],
      must(parse_json(
          R"({"gpus-per-node": "4", "container-remap-root": "", "mem": "0", "container-workdir": "/infmax-workspace"})")));
}

TEST_F(Launcher, ASingleNodeRowGetsTheWholeNodeOrItsShareOfTheMemory) {
  add_to_record("    slurm: {exclusive: false, srt-slurm: {}}\n");
  const Json whole = plan_of("agent-1");
  EXPECT_TRUE(whole["sbatch"].contains("exclusive"));
  EXPECT_EQ(whole["sbatch"]["mem"], "0");
  EXPECT_FALSE(step_of(whole, "agg")["srun_options"].contains("mem"));

  add_to_record("    slurm: {exclusive: false, srt-slurm: {single-node-exclusive: false}}\n");
  space_.edit("configs/runners.yaml", "gpus-per-node: 4", "gpus-per-node: 16");
  const Json shared = plan_of("agent-1");
  EXPECT_FALSE(shared["sbatch"].contains("exclusive"));
  EXPECT_EQ(shared["sbatch"]["mem"], "215040M");
  for (const char* role : {"agg", "custom"}) EXPECT_EQ(step_of(shared, role)["srun_options"]["mem"], "215040M");
  space_.edit("configs/runners.yaml", "gpus-per-node: 16", "gpus-per-node: 4");
  EXPECT_FALSE(plan_of("agent")["sbatch"].contains("mem"));
}

TEST_F(Launcher, TheRecordMayLengthenSglangsRendezvous) {
  add_to_record("    slurm: {srt-slurm: {dist-timeout-s: 1800}}\n");
  EXPECT_THAT(step_of(plan_of("fixed"), "agg")["argv"].items(), Not(Contains(Json("--dist-timeout"))));
  space_.write("multi/toy/two.yaml", toy_fragment("sglang", "tp-size: 8, watchdog-timeout: 99", 2));
  EXPECT_THAT(step_of(plan_of("fixed"), "agg")["argv"].items(), IsSupersetOf({Json("--dist-timeout"), Json("1800")}));
}

TEST_F(Launcher, NativePowerUsesTheClustersOwnExporter) {
  write_later_project(space_, "power: true, ");
  add_to_record(
      "    slurm: {srt-slurm: {extra: {default_gpu_exporter: {container_image: 'example/own:1', port: 19500}}}}\n");
  EXPECT_TRUE(plan_of("fixed-1")["telemetry"].is_null());
  space_.write("configs/srt-recipes/telemetry-native.yaml", "telemetry: {enabled: true}\n");
  space_.write("configs/srt-recipes/telemetry-dcgm.yaml",
               "telemetry: {enabled: true, required: true, dcgm_exporter: {container_image: 'example/dcgm:1'}}\n");
  const auto port_and_need = [&](const std::string& key) {
    const Json telemetry = plan_of(key)["telemetry"];
    return dump_json(Json::Array{telemetry["gpu"]["port"], telemetry["required"]}, {.compact = true});
  };
  EXPECT_EQ(port_and_need("fixed-1"), "[19500,false]");
  EXPECT_EQ(port_and_need("fixed"), "[19500,true]");
  EXPECT_EQ(step_of(plan_of("agent-1"), "custom")["env"]["ENABLE_AGENTX_POWER"], "1");
  EXPECT_TRUE(plan_of("fixed-1", {"--all-evals"})["telemetry"].is_null());

  space_.edit("master.yaml", "osl: 1024, ", "osl: 1024, require-power: true, ");
  space_.edit("configs/runners.yaml", "{extra:", "{power-exporter-port: 9411, extra:");
  EXPECT_EQ(port_and_need("fixed-1"), "[19500,true]");
  EXPECT_EQ(port_and_need("fixed"), "[9411,true]");

  space_.write("multi/toy/two.yaml",
               toy_fragment("vllm", "tensor-parallel-size: 8", 2) +
                   "    workers: 1\nschema: 2\nmodel: {path: /toy, container: alias, precision: fp8}\n"
                   "benchmark: {type: sa-bench, isl: 8192, osl: 1024, concurrencies: [4]}\n");
  EXPECT_EQ(port_and_need("fixed"), "[9411,true]") << "a complete recipe without telemetry gets the row's";
}

TEST_F(Launcher, AVariantForAnotherKindOfOffloadingIsNotChosen) {
  const std::string base = "base:\n  " + replace_all(space_.read("single/toy/one.yaml"), "\n", "\n  ") + "\n";
  const std::string dram = "override_dram: {benchmark: {env: {KV_OFFLOADING: dram}}}\n";
  space_.write("single/toy/one.yaml", base + dram);
  EXPECT_EQ(dry_run({"agent-1", "--no-evals"}).status, 1);
  space_.write("single/toy/one.yaml",
               base + dram + "override_none: {benchmark: {env: {KV_OFFLOADING: none, AGENTIC_OUTPUT_DIR: /shared}}}\n");
  const Json client = step_of(plan_of("agent-1"), "custom");
  EXPECT_EQ(client["env"]["KV_OFFLOADING"], "none");
  EXPECT_EQ(client["env"]["AGENTIC_OUTPUT_DIR"], "/logs");
}

TEST_F(Launcher, RulesEditTheRowsThatTheyMatch) {
  add_rules(
      "- {when: {multinode: yes}, time_limit: '90', set: {setup_script: router.sh}, variables: {TWO: rule}}\n"
      "- {when: {agentic: false}, default: {roles.agg.args.served-model-name: no, roles.agg.env.NEW: '1'},\n"
      "   unset: [roles.agg.args.speculative-config]}\n");
  const Json plan = plan_of("fixed");
  EXPECT_EQ(plan["time_limit_s"].number(), 90 * 60);
  EXPECT_EQ(plan["environment"]["TWO"], "rule");
  EXPECT_EQ(plan["served_model"], "toy");
  EXPECT_THAT(dump_json(step_of(plan, "agg")),
              AllOf(HasSubstr("router.sh"), HasSubstr("NEW"), Not(HasSubstr("speculative"))));
  EXPECT_EQ(plan_of("agent-1")["environment"]["TWO"], "a b");
  EXPECT_THAT(space_.srtctl({"matrix", "apply", "fixed", "--no-evals"}).err,
              HasSubstr("the setup script `router.sh` is in neither"));

  space_.write(".srtctl.yaml", space_.read(".srtctl.yaml") + "- {when: {agentic: true}, needs: {router: fast}}\n");
  EXPECT_THAT(dry_run({"agent"}).err, HasSubstr("needs `router` to be fast"));
  space_.edit(".srtctl.yaml", "multinode:", "multi-node:");
  EXPECT_THAT(dry_run({"fixed"}).err, HasSubstr("a rule cannot ask for `multi-node`"));
}

TEST_F(Launcher, TheShippedRulesLoad) {
  add_shipped_rules();
  space_.edit("multi/toy/two.yaml", "name: toy\n", "name: toy\nsetup_script: vllm-router.sh\n");
  EXPECT_THAT(dry_run({"fixed"}).err, HasSubstr("needs `router` to be vllm-router"));
  space_.edit("master.yaml", "  multinode: true\n",
              "  multinode: true\n  router: {name: vllm-router, version: '0.1.4'}\n");
  EXPECT_EQ(plan_of("fixed")["environment"]["ROUTER_VERSION"], "0.1.4");
}

TEST_F(Launcher, TheShippedRulesNameModelsAndCheckpoints) {
  add_shipped_rules();
  add_to_record(
      "    models: {entries: {Toy: {root: near, dir: a}, deepseek-r1-0528: {root: far, dir: b}}}\n"
      "    slurm: {volumes: {far: {path: /far}, near: {path: /near, visibility: node-local}}}\n");
  move_to_cluster("gb200-nv");
  space_.edit("master.yaml", "model-prefix: toy", "model-prefix: dsr1");
  space_.edit("master.yaml", "framework: sglang", "framework: dynamo-sglang");
  EXPECT_EQ(plan_of("fixed")["environment"]["MODEL_PATH"], "/far/b");
  space_.edit("master.yaml", "dynamo-sglang", "dynamo-trt");
  const Json variables = plan_of("fixed")["environment"];
  EXPECT_EQ(variables["MODEL_PATH"], "/near/a");
  EXPECT_EQ(variables["SERVED_MODEL_NAME"], "deepseek-r1-fp8");

  space_.edit("master.yaml", "dynamo-trt", "dynamo-sglang");
  space_.edit("master.yaml", "precision: fp8", "precision: fp4");
  EXPECT_THAT(dry_run({"fixed"}).err, HasSubstr("the entry `deepseek-r1-0528-fp4-v2`, which `models.entries` lacks"));
}

TEST_F(Launcher, TheShippedRulesGiveTheLimitsOfTheEarlierFormat) {
  add_shipped_rules();
  for (const auto& [cluster, hours, start_up_s] : {std::tuple{"gb200-nv", 6, 50},
                                                   {"h100-dgxc", 6, 50},
                                                   {"b200-dgxc", 4, 3600},
                                                   {"h200-dgxc", 4, 7200},
                                                   {"mi355x-amds", 4, 50}}) {
    write_earlier_project("OTHER=1");
    space_.edit("multi/old.yaml", "name: old\n", "name: old\nhealth_check: {max_attempts: 10, interval_seconds: 5}\n");
    move_to_cluster(cluster);
    const Json plan = plan_of("old");
    EXPECT_EQ(plan["time_limit_s"].number(), hours * 3600) << cluster;
    EXPECT_EQ(plan["health"]["timeout_s"].number(), start_up_s) << cluster;
  }
}

TEST_F(Launcher, TheWorkflowsNameWinsForItsOneRow) {
  EXPECT_EQ(plan_of("agent")["environment"]["RESULT_FILENAME"].text().size(), 120U);
  space_.environment["RESULT_FILENAME"] = "from-the-workflow";
  EXPECT_EQ(plan_of("agent")["environment"]["RESULT_FILENAME"], "from-the-workflow");
  EXPECT_THAT(dry_run({"agent", "fixed", "--no-evals"}).out, Not(HasSubstr("from-the-workflow")));
}

TEST_F(Launcher, PowerSamplesHaveTheVersionThatTheProjectReads) {
  write_later_project(space_, "power: true, ");
  EXPECT_EQ(plan_of("fixed")["telemetry"]["samples_version"], Json(1));
  space_.write("infx/results/power/multinode.py", "COLUMNS = ['sm_active']\n");
  EXPECT_EQ(plan_of("fixed")["telemetry"]["samples_version"], Json(2));
}

TEST_F(Launcher, AGracePeriodThatCannotTakeEffectIsNamed) {
  write_later_project(space_, "power: true, ");
  space_.write("benchmarks/srt_agentic.sh", "aiperf profile\n");
  EXPECT_THAT(dry_run({"agent", "--no-evals"}).err, HasSubstr("the job's grace period cannot take effect"));
  space_.write("benchmarks/benchmark_lib.sh", "--benchmark-grace-period $AIPERF_BENCHMARK_GRACE_PERIOD\n");
  const Outcome shown = dry_run({"agent", "--no-evals"});
  EXPECT_THAT(shown.err, Not(HasSubstr("grace period")));
  EXPECT_EQ(step_of(shown.json()["plan"], "custom")["env"]["AIPERF_BENCHMARK_GRACE_PERIOD"], "1800");
}

TEST_F(Launcher, AWorkerMayStateItsGpus) {
  space_.edit("master.yaml", "num-nodes: 2, ", "");
  space_.edit("master.yaml", "tp: 8, ep: 1, dp-attn: false",
              "tp: 4, gpus-per-worker: 8, attn-dp-size: 2, ep: 1, dp-attn: true");
  const Json plan = plan_of("fixed");
  EXPECT_EQ(plan["metadata"]["resources"]["gpus_per_agg"], Json(8));
  EXPECT_EQ(plan["environment"]["PREFILL_GPUS_PER_WORKER"], "8");
  space_.edit("master.yaml", "attn-dp-size: 2", "attn-dp-size: 3");
  EXPECT_THAT(dry_run({"fixed"}).err, HasSubstr("`attn-dp-size` must divide `tp`"));
}

TEST_F(Launcher, ADryRunSumsUpWhatCannotRunAndGoesOn) {
  space_.write("multi/toy/two.yaml", "base: {name: toy}\noverride_some: {}\n");
  space_.edit("master.yaml", "two.yaml", "'two.yaml:override_none'");
  space_.write("master.yaml", space_.read("master.yaml") +
                                  master_entry("bare", "multinode: false\n" +
                                                           fixed_scenario("{tp: 1, conc-start: 1, conc-end: 512}")));
  const Outcome shown = dry_run({"*", "--no-evals"});
  EXPECT_EQ(shown.status, 1);
  EXPECT_THAT(shown.err, AllOf(HasSubstr("10 rows of `bare` have no srt-slurm recipe"),
                               HasSubstr("10 rows without a recipe and 2 rows with an error cannot run")));
  EXPECT_EQ(split_lines(shown.out).size(), 3U) << "the two single-node rows, and the error";
}

TEST_F(Launcher, ValidateKnowsAFragment) {
  const Outcome fine = space_.srtctl({"validate", "multi/toy/two.yaml"});
  EXPECT_EQ(fine.status, 0) << fine;
  EXPECT_THAT(fine.out, HasSubstr("1 fragment"));
  const std::string fragment = space_.read("multi/toy/two.yaml");
  const auto findings_with = [&](const std::string& lines) {
    space_.write("multi/toy/two.yaml", fragment + lines);
    return space_.srtctl({"validate", "multi/toy/two.yaml"}).out;
  };
  EXPECT_THAT(findings_with("    wrokers: 1\n"), HasSubstr("error[unknown-field]"));
  EXPECT_THAT(findings_with("    workers: two\n"), HasSubstr("error[wrong-type]"));
  EXPECT_THAT(findings_with("health_check: {max_attempts: -1}\n"), HasSubstr("error[bad-value]"));
  EXPECT_THAT(findings_with("    env: [A=1]\n"), HasSubstr("error[wrong-type]"));
  EXPECT_THAT(findings_with("    gpus: '@fabric.rails'\nbenchmark: {env: {A: '1'}}\n"), HasSubstr("0 errors"));
}

}  // namespace srtctl::test
