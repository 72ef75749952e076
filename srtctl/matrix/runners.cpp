#include "srtctl/matrix/runners.hpp"

#include "srtctl/matrix/checker.hpp"

namespace srtctl::matrix {
namespace {

constexpr std::string_view kClusterLabel = "cluster:";

std::string_view family_of(std::string_view runner) { return split(bare_label(runner), '-').front(); }

void check_cluster_labels(const yaml::Node& tree, Checker& check) {
  TextMap owners;
  for (const yaml::Node& label : tree["labels"].children) {
    if (!label.key.starts_with(kClusterLabel)) continue;
    if (!tree["clusters"].find(bare_label(label.key)))
      check.error(label, "`{}` has no record under `clusters`", label.key);
    for (const yaml::Node& name : label.children) {
      owners.set_default(name.text, label.key);
      if (owners[name.text] != label.key) check.error(name, "`{}` is in `{}` too", name.text, owners[name.text]);
    }
  }
  for (const yaml::Node& label : tree["labels"].children) {
    for (const yaml::Node& name : label.children) {
      if (!owners.contains(name.text)) check.error(name, "`{}` is in no `cluster:` label", name.text);
    }
  }
}

}  // namespace

std::string_view bare_label(std::string_view runner) {
  return runner.starts_with(kClusterLabel) ? runner.substr(kClusterLabel.size()) : runner;
}

Runners::Runners(const yaml::Node& tree, Diagnostics& diagnostics) {
  using enum Type;
  using enum Need;
  Checker check(diagnostics, "runners");
  if (!check.fields(tree, "the file", {{"labels", mapping, required}, {"hardware", mapping}, {"clusters", mapping}}))
    return;
  for (const yaml::Node& label : tree["labels"].children) {
    if (check.value(label, {label.key, texts}) && label.children.empty())
      check.error(label, "`{}` has no runner", label.key);
  }
  for (const yaml::Node& record : tree["hardware"].children) {
    check.fields(record, fmt::format("`{}`", record.key),
                 {{"available-cpu-dram-mib", count, required}, {"gpus-per-node", count, required}});
  }
  for (const yaml::Node& record : tree["clusters"].children) {
    check.known_fields(record, fmt::format("`{}`", record.key),
                       {{"available-cpu-dram-mib", count}, {"gpus-per-node", count, required}});
  }
  if (check.passed() && tree["clusters"].is_map()) check_cluster_labels(tree, check);
  if (check.passed()) tree_ = &tree;
}

Words Runners::labels() const { return mapped((*tree_)["labels"].children, &yaml::Node::key); }

Words Runners::names_of(std::string_view label) const { return texts_of((*tree_)["labels"][label]); }

const yaml::Node& Runners::record_of(std::string_view label) const {
  const yaml::Node* cluster = label.starts_with(kClusterLabel) ? (*tree_)["clusters"].find(bare_label(label)) : nullptr;
  return cluster ? *cluster : (*tree_)["hardware"][label];
}

std::vector<const yaml::Node*> Runners::clusters_of(std::string_view runner) const {
  std::vector<const yaml::Node*> family;
  for (const yaml::Node& record : (*tree_)["clusters"].children) {
    const std::string label = std::string(kClusterLabel) + record.key;
    if (label == runner || has(names_of(label), runner)) return {&record};
    if (family_of(record.key) == family_of(runner)) family.push_back(&record);
  }
  return family;
}

std::optional<std::int64_t> Runners::gpus_per_node(std::string_view runner) const {
  std::optional<std::int64_t> agreed = record_of(runner)["gpus-per-node"].integer();
  if (agreed) return agreed;
  for (const yaml::Node* record : clusters_of(runner)) {
    const auto gpus = (*record)["gpus-per-node"].integer();
    if (agreed && agreed != gpus) return std::nullopt;
    agreed = gpus;
  }
  return agreed;
}

}  // namespace srtctl::matrix
