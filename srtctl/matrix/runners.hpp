#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

/// `runners.yaml`: where rows can run. It refers to the file's tree.
class Runners {
 public:
  Runners();
  /// Without runners if the file has a fault.
  Runners(const yaml::Node& tree, Diagnostics& diagnostics);

  Words labels() const;
  bool is_label(std::string_view label) const { return (*tree_)["labels"].find(label) != nullptr; }
  Words names_of(std::string_view label) const;

  bool has_clusters() const { return (*tree_)["clusters"].is_map(); }
  /// The record under `hardware` or `clusters` that describes `label`; a null if there is none.
  const yaml::Node& record_of(std::string_view label) const;
  /// The records under `clusters` that `runner`, a label or a machine's name, may run on.
  std::vector<const yaml::Node*> clusters_of(std::string_view runner) const;
  /// Nothing if no record says, or if those of the label's clusters disagree.
  std::optional<std::int64_t> gpus_per_node(std::string_view runner) const;

 private:
  const yaml::Node* tree_;
};

/// `runner` without a leading `cluster:`.
std::string_view bare_label(std::string_view runner);

}  // namespace srtctl::matrix
