// Recipes with the same server, as one job on real Slurm.

#include "tests/sweep/sweep_in_lab.hpp"

namespace srtctl::test {

class SharedLoads : public Sweep {
 protected:
  /// Variants of the quickstart recipe, each with these keys in its benchmark.
  Lab& up_with(const TextMap& benchmarks, const std::string& conf = "") {
    lab_.emplace(2, conf);
    write_variants(benchmarks);
    return *lab_;
  }
  void write_variants(const TextMap& benchmarks) {
    std::string text =
        "schema: 2\nbase:\n  " + replace_all(replace_all(short_recipe(), "schema: 2\n", ""), "\n", "\n  ") + "\n";
    for (const auto& [name, keys] : benchmarks) text += fmt::format("override_{0}: {{name: {0}, {1}}}\n", name, keys);
    lab_->write("recipe.yaml", text);
  }
  static std::string command(const std::string& line) {
    return "telemetry: null, benchmark: {type: custom, isl: null, osl: null, num_prompts_mult: null, concurrencies: "
           "null, command: '" +
           line + "'}";
  }
  /// "name status points" for each line of `--json`.
  static Words lines_of(const Outcome& done) {
    Words lines;
    for (const std::string_view line : split_lines(trim(done.out))) {
      const Json job = must(parse_json(line));
      lines.push_back(fmt::format("{} {} {}", job["name"].text(), job["status"].text(), job["points"].items().size()));
    }
    return lines;
  }
  Words files_below(const Path& folder) const {
    Words names;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      const std::string name = file.path().lexically_relative(folder);
      const bool is_named_after_its_job = contains(name, "LOGS/") && !contains(name, "results_") &&
                                          !contains(name, "/power/") && !contains(name, "benchmark");
      if (!is_named_after_its_job) names.push_back(name);
    }
    std::ranges::sort(names);
    return names;
  }

  const std::string eval_ =
      "telemetry: null, benchmark: {type: gsm8k, isl: null, osl: null, num_prompts_mult: null, concurrencies: null}";
};

TEST_F(SharedLoads, EachRecipeGetsWhatItWouldHaveHadAlone) {
  Lab& lab = up_with({{"a", eval_}, {"b", "benchmark: {isl: 128}"}, {"c", "benchmark: {isl: 256}"}});
  lab.environment.update({{"RESULT_FILENAME", "R"},
                          {"RUNNER_TYPE", "gb200"},
                          {"IMAGE", "i"},
                          {"MODEL_PREFIX", "q"},
                          {"FRAMEWORK", "f"},
                          {"PRECISION", "bf16"},
                          {"SPEC_DECODING", "none"},
                          {"DISAGG", "true"},
                          {"ISL", "128"},
                          {"OSL", "64"}});
  for (const std::string role : {"PREFILL_", "DECODE_"})
    lab.environment.update(
        {{role + "TP", "4"}, {role + "EP", "1"}, {role + "DP_ATTN", "false"}, {role + "NUM_WORKERS", "1"}});
  const Outcome shared = lab.srtctl(apply({"--wait", "--json", "--export", "shared"}));
  ASSERT_EQ(shared.status, 0) << shared;
  EXPECT_THAT(shared.err, HasSubstr("saves 2 of 3 model loads"));
  EXPECT_THAT(lines_of(shared), ElementsAre("a completed 0", "b completed 2", "c completed 2"));
  ASSERT_THAT(verdicts(), SizeIs(1));
  EXPECT_THAT(verdicts()[0].benchmarks.back().type, "gsm8k") << "evals run last";
  EXPECT_THAT(verdicts()[0].points.back().ran_after, ElementsAre("2-b"));
  EXPECT_THAT(lab.read("outputs/1/sbatch_script.sh"), HasSubstr("--time=135"));

  ASSERT_EQ(lab.srtctl(apply({"--wait", "--share", "none", "-o", "apart", "--export", "alone"})).status, 0);
  EXPECT_EQ(files_below(lab.path("shared/1.3-c")), files_below(lab.path("alone/4")));
  const std::string aggregate = "/simulated_agg_R_sa-bench_isl_256_osl_64_conc2_gpus_8_ctx_4_gen_4.json";
  const Json alone = lab.read_json("alone/4" + aggregate);
  for (const auto& [key, value] : alone.members()) {
    if (value.is_string() || key == "isl") {
      EXPECT_EQ(lab.read_json("shared/1.3-c" + aggregate)[key], value) << key;
    }
  }
  const Json comparison = lab.srtctl({"compare", "apart", "outputs", "--json"}).json();
  EXPECT_THAT(comparison["points"].items(), SizeIs(4));
  EXPECT_THAT(comparison["differences"].items(), IsEmpty());
}

TEST_F(SharedLoads, OneThatFailsCostsTheOthersNothingAndIsRunAgainAlone) {
  Lab& lab =
      up_with({{"a", command("test -e $SRTCTL_OUTPUT_DIR/../mended")}, {"b", command("touch $SRT_LOG_DIR/mine")}});
  const Outcome first = lab.srtctl(apply({"--wait", "--json", "--share", "all"}));
  EXPECT_THAT(lines_of(first), ElementsAre("a failed 0", "b completed 0")) << first;
  EXPECT_TRUE(path_exists(lab.path("outputs/1/logs/benchmarks/2-b/mine")));
  lab.write("outputs/mended", "");
  ASSERT_EQ(lab.srtctl(apply({"--wait", "--resume"})).status, 0);
  EXPECT_THAT(verdicts(),
              ElementsAre(Field(&record::Verdict::name, "a and 1 more"), Field(&record::Verdict::name, "a")));
}

TEST_F(SharedLoads, WhoeverHadNoTurnWhenTheServerDiedHasUsedNoTry) {
  const std::string dies = "telemetry: null, environment: {SRTCTL_SIM: 'decode-0:exit=1@20'}, ";
  Lab& lab =
      up_with({{"a", dies + "benchmark: {concurrencies: [8]}"}, {"b", dies + "benchmark: {concurrencies: [1]}"}});
  const Outcome done = lab.srtctl(apply({"--wait", "--json", "--retries", "0"}));
  EXPECT_THAT(lines_of(done), ElementsAre("a failed 1", "b failed 1", "b completed 1")) << done;
}

TEST_F(SharedLoads, TimeLimitsNeverAddUpToMoreThanThePartitionAllows) {
  Lab& lab = up_with({{"a", "benchmark: {isl: 64}"}, {"b", "benchmark: {isl: 128}"}, {"c", "benchmark: {isl: 256}"}});
  ASSERT_EQ(lab.login({"scontrol", "update", "PartitionName=batch", "MaxTime=100"}).status, 0);
  ASSERT_EQ(lab.srtctl(apply({"--wait", "--max-in-flight", "1", "--canary"})).status, 0);
  EXPECT_THAT(verdicts(),
              ElementsAre(Field(&record::Verdict::name, "a and 1 more"), Field(&record::Verdict::name, "c")));
}

TEST_F(SharedLoads, AResumeKeepsThePointsOfARecipeWhoseListHasGrown) {
  Lab& lab = up_with({{"a", "benchmark: {concurrencies: 2x4}"}, {"b", "benchmark: {isl: 64}"}});
  ASSERT_EQ(lab.srtctl(apply({"--wait"})).status, 0);
  write_variants({{"a", "benchmark: {concurrencies: 2x4x8}"}, {"b", "benchmark: {isl: 64}"}});
  const Outcome resumed = lab.srtctl(apply({"--wait", "--resume"}));
  EXPECT_THAT(resumed.out, HasSubstr("5 of 5 points delivered")) << resumed;
  EXPECT_THAT(verdicts().at(1).points, ElementsAre(Field(&record::Point::concurrency, 8)));
}

TEST(SameServer, IsWhatThePlansSayAndNoLooser) {
  const Workspace space;
  const auto saves_a_load = [&](const std::string& second, const std::string& sharing = "usual") {
    space.write("recipe.yaml", "schema: 2\nbase:\n  " +
                                   replace_all(replace_all(short_recipe(), "schema: 2\n", ""), "\n", "\n  ") +
                                   "\noverride_a: {}\noverride_b: {" + second + "}\n");
    const Outcome shown = space.srtctl({"dry-run", "-f", "recipe.yaml", "--summary", "--share", sharing});
    EXPECT_THAT(split_lines(shown.out), SizeIs(Le(6))) << shown;
    EXPECT_EQ(shown.status, 0) << shown;
    return contains(shown.out, "saves 1 of 2 model loads");
  };
  EXPECT_TRUE(
      saves_a_load("benchmark: {isl: 99, req_rate: 3}, slurm: {time_limit: '10'}, environment: {CONC_LIST: '1'}"));
  EXPECT_FALSE(saves_a_load("benchmark: {isl: 99}", "none"));
  const std::string custom = "benchmark: {type: custom, command: x, isl: null, osl: null, num_prompts_mult: null}";
  EXPECT_FALSE(saves_a_load(custom));
  EXPECT_TRUE(saves_a_load(custom, "all"));
  for (const char* other_server : {"roles: {decode: {args: {page-size: 64}}}", "environment: {NCCL_DEBUG: info}",
                                   "model: {container: other}", "resources: {gpu_type: h200}", "extra_mount: ['/a:/b']",
                                   "slurm: {partition: other}", "telemetry: null", "setup_script: patch.sh"}) {
    EXPECT_FALSE(saves_a_load(other_server, "all")) << other_server;
  }
}

}  // namespace srtctl::test
