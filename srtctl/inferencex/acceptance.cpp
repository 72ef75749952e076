#include "srtctl/inferencex/acceptance.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::inferencex {
namespace {

/// vLLM's `speculative-config` is usually JSON in a text. Null for any other value.
yaml::Node speculation_in_text(const yaml::Node& node) {
  if (!node.is_text() || !is_one_of(node.key, {"speculative-config", "speculative_config"})) return {};
  return yaml::from_json(parse_json(node.text).value_or(Json()));
}

bool forces_acceptance(const yaml::Node& node) {
  if (node.key == "rejection_sample_method") return node.text == "synthetic";
  return is_one_of(node.key, {"SGLANG_SIMULATE_ACC_LEN", "TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS",
                              "spec-decode-acceptance-length", "spec_decode_acceptance_length"}) &&
         yaml::make_plain(node.text).number() > 0;
}

bool text_forces_acceptance(const yaml::Node& node) {
  return std::ranges::any_of(speculation_in_text(node).children, forces_acceptance);
}

}  // namespace

const yaml::Node* find_forced_acceptance(const yaml::Node& tree) {
  if (forces_acceptance(tree) || text_forces_acceptance(tree)) return &tree;
  for (const yaml::Node& child : tree.children) {
    if (const yaml::Node* found = find_forced_acceptance(child)) return found;
  }
  return nullptr;
}

void drop_forced_acceptance(yaml::Node& tree) {
  if (text_forces_acceptance(tree)) {
    yaml::Node speculation = speculation_in_text(tree);
    drop_forced_acceptance(speculation);
    tree.text = dump_json(yaml::to_json(speculation));
  }
  std::erase_if(tree.children, [](const yaml::Node& child) {
    return forces_acceptance(child) || child.key.starts_with("synthetic_acceptance_");
  });
  for (yaml::Node& child : tree.children) drop_forced_acceptance(child);
}

}  // namespace srtctl::inferencex
