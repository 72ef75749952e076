#pragma once

// A small project in InferenceX's later format.

#include "tests/matrix/project.hpp"

namespace srtctl::test {

inline const std::string kVllmDraft = R"(speculative-config: '{"method": "mtp", "num_speculative_tokens": 2}')";

/// A recipe fragment with one role. `arguments` are added to that role's engine arguments.
inline std::string toy_fragment(std::string_view engine, std::string_view arguments, int nodes = 1) {
  return fmt::format(
      "name: toy\nresources: {{gpu_type: h100}}\nengine: {}\nfrontend: {{type: {}, enable_multiple_frontends: false}}\n"
      "roles:\n  agg:\n    nodes: {}\n    args: {{served-model-name: toy, {}}}\n",
      engine, engine == "trtllm" ? "trtllm_serve" : engine, nodes, arguments);
}

/// The keys `agent` and `fixed` take two nodes, and `agent-1` and `fixed-1` one. `more` are further fields of each
/// item.
inline void write_later_project(const Workspace& space, const std::string& more = "") {
  const std::string one = "{tp: 4, conc-list: [4], spec-decoding: mtp, srt-recipe: one.yaml";
  const std::string two = "{conc-list: [4], spec-decoding: mtp, num-nodes: 2, srt-recipe: two.yaml, " + more +
                          "worker: {tp: 8, ep: 1, dp-attn: false}}";
  space.write(".srtctl.yaml", "master_configs: [master.yaml]\nrecipes: multi\nsingle_node_recipes: single\n");
  space.write("master.yaml",
              master_entry("agent", "multinode: true\nsrt-recipe-dir: toy\n" + agentic_scenario(two)) +
                  master_entry("fixed", "multinode: true\nsrt-recipe-dir: toy\n" + fixed_scenario(two)) +
                  master_entry("agent-1", "multinode: false\nsrt-recipe-dir: toy\n" +
                                              agentic_scenario(one + ", kv-offloading: none}")) +
                  master_entry("fixed-1", "multinode: false\nsrt-recipe-dir: toy\n" + fixed_scenario(one + "}")));
  space.write("configs/runners.yaml", kLaterRunners);
  space.write("multi/toy/two.yaml", toy_fragment("vllm", "tensor-parallel-size: 8, " + kVllmDraft, 2));
  space.write("single/toy/one.yaml", toy_fragment("vllm", "tensor-parallel-size: 4, " + kVllmDraft));
  space.write("infx/golden_al_distribution/toy_mtp.yaml", "Toy: {thinking_on: {1: 1.8, 2: 2.49, 3: 3.00}}\n");
  space.write("benchmarks/runtime_settings.sh",
              "# Settings.\r\nexport AGENTIC_WARMUP_GRACE_PERIOD='1800'\r\nexport TWO=\"a b\"\r\n");
}

}  // namespace srtctl::test
