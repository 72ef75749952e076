#pragma once

#include "srtctl/base/diagnostics.hpp"
#include "srtctl/yaml/node.hpp"

namespace srtctl::matrix {

/// The runner file, which says where rows can run. This object points into the file's tree.
class Runners {
 public:
  Runners() = default;
  /// If the file has a fault, the object has no runners.
  Runners(const yaml::Node& tree, Diagnostics& diagnostics);

  Words labels() const;
  bool is_label(std::string_view label) const { return (*tree_)["labels"].find(label) != nullptr; }
  Words names_of(std::string_view label) const;

  bool has_clusters() const { return (*tree_)["clusters"].is_map(); }
  /// Returns the record under `hardware` or `clusters` that describes `label`, or a null.
  const yaml::Node& record_of(std::string_view label) const;
  /// Returns the records of the clusters that `runner` may run on. `runner` is a label or a machine's name.
  std::vector<const yaml::Node*> clusters_of(std::string_view runner) const;
  /// Returns nothing if no record states the number, or if the records of the label's clusters disagree.
  std::optional<std::int64_t> gpus_per_node(std::string_view runner) const;

 private:
  const yaml::Node* tree_ = &yaml::kNullNode;
};

/// `runner` without a leading `cluster:`.
std::string_view bare_label(std::string_view runner);

}  // namespace srtctl::matrix
