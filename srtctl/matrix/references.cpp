#include "srtctl/matrix/references.hpp"

namespace srtctl::matrix {
namespace {

constexpr std::string_view kFabric = "@fabric.";
constexpr std::string_view kDram = "@dram.";

TextMap dram_values(const Json& budget, const Json& worker, std::int64_t gpus_per_node) {
  constexpr std::int64_t kGigabyte = 1'000'000'000;
  const std::int64_t total = std::min(budget.integer().value_or(0), kGigabyte);
  const std::int64_t gpus = std::min(gpus_per_worker(worker), gpus_per_node);
  if (total <= 0 || gpus <= 0) return {};
  return {{"@dram.total-gb", std::to_string(total)},
          {"@dram.total-bytes", std::to_string(total * kGigabyte)},
          {"@dram.per-gpu-gb", std::to_string(total / gpus)},
          {"@dram.per-gpu-bytes", std::to_string(total * kGigabyte / gpus)}};
}

struct Replacement {
  const yaml::Node& fabric;
  TextMap dram;
  TextMap decode_dram;
  Diagnostics& diagnostics;

  void apply(yaml::Node& node, bool in_decode) {
    for (yaml::Node& child : node.children) apply(child, in_decode || (node.key == "roles" && child.key == "decode"));
    if (!node.is_text()) return;
    if (contains(node.text, kFabric)) replace_fabric(node);
    if (contains(node.text, kDram)) replace_dram(node, in_decode && !decode_dram.empty() ? decode_dram : dram);
  }

  void replace_fabric(yaml::Node& node) {
    if (!node.text.starts_with(kFabric)) {
      diagnostics.error(node.span, "bad-reference", "a `@fabric` reference must be a whole value");
    } else if (const yaml::Node& value = fabric[std::string_view(node.text).substr(kFabric.size())]; value.is_null()) {
      diagnostics.error(node.span, "bad-reference", "the row's cluster has no value for `{}`", node.text)
          .help("add it to `slurm.srt-slurm.fabric` of the cluster's record in the runner file");
    } else {
      node.assign(value.is_list() ? yaml::make_text(join(texts_of(value), ","), node.span) : value);
    }
  }

  void replace_dram(yaml::Node& node, const TextMap& values) {
    if (const std::string* whole = values.find(node.text)) return node.assign(yaml::make_plain(*whole, node.span));
    for (const auto& [name, value] : values) node.text = replace_all(node.text, '"' + name + '"', value);
    if (!contains(node.text, kDram)) return;
    diagnostics.error(node.span, "bad-reference", "this `@dram` reference has no value")
        .help(values.empty() ? "the row needs `kv-offloading: dram`"
                             : "use total-gb, total-bytes, per-gpu-gb or per-gpu-bytes, as a whole value");
  }
};

}  // namespace

void replace_references(yaml::Node& recipe, const Row& row, const yaml::Node& record, Diagnostics& diagnostics) {
  const std::int64_t per_node =
      record["gpus-per-node"].integer().value_or(recipe["resources"]["gpus_per_node"].integer().value_or(INT64_MAX));
  Replacement{record["slurm"]["srt-slurm"]["fabric"],
              dram_values(row["total-cpu-dram-gb"], row.is_multinode() ? row["prefill"] : row.fields, per_node),
              dram_values(row["decode-cpu-dram-gb"], row["decode"], per_node), diagnostics}
      .apply(recipe, false);
}

}  // namespace srtctl::matrix
