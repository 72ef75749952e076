#include "srtctl/matrix/resources.hpp"

#include "srtctl/matrix/recipe_lookup.hpp"

namespace srtctl::matrix {
namespace {

__extension__ using Wide = unsigned __int128;

/// Multiplies `amount` by the decimal that `share` prints as, and rounds down. The binary value of 0.85 is a little
/// less than 0.85, and could give a result that is one too low.
Wide times_decimal(Wide amount, double share) {
  const std::string printed = format_float(share);
  const std::vector<std::string_view> parts = split(printed, 'e');
  const std::size_t point = parts[0].find('.');
  std::int64_t places = point == std::string_view::npos ? 0 : std::ssize(parts[0].substr(point + 1));
  if (parts.size() > 1) places -= parse_integer(parts[1]).value_or(0);
  amount *= parse_integer(replace_all(parts[0], ".", "")).value_or(0);
  for (; places > 0; --places) amount /= 10;
  return amount;
}

bool is_dedicated(const yaml::Node& block) { return block["placement"]["node"].text == "dedicated"; }

std::int64_t nodes_of_recipe(const yaml::Node& recipe) {
  const auto size = [](const yaml::Node& block) {
    return std::clamp<std::int64_t>(block["nodes"].integer().value_or(0), 0, INT32_MAX);
  };
  std::int64_t nodes = 0;
  bool has_infra_node = false;
  for (const yaml::Node& role : recipe["roles"].children) nodes += size(role);
  for (const yaml::Node& service : recipe["services"].children) {
    if (service["enabled"].boolean() == false) continue;
    nodes += size(service);
    has_infra_node = has_infra_node || (is_one_of(service["type"].text, {"etcd", "nats"}) && is_dedicated(service));
  }
  const bool has_client_node =
      is_dedicated(recipe["benchmark"]) || std::ranges::any_of(recipe["benchmarks"].children, is_dedicated);
  const int dedicated = int{has_infra_node} + is_dedicated(recipe["frontend"]) + int{has_client_node};
  const auto colocates = [](const yaml::Node& block) {
    return block["colocate_with_frontend"].boolean().value_or(true);
  };
  const bool share_one =
      colocates(recipe["benchmark"]) && std::ranges::all_of(recipe["benchmarks"].children, colocates);
  return nodes + (share_one ? std::min(dedicated, 1) : dedicated);
}

Result<std::int64_t> nodes_of_workers(const Runners& runners, const Row& row) {
  std::int64_t nodes = 0;
  for (const std::string_view role : {"prefill", "decode"}) {
    if (const auto given = parse_integer(row.settings().get(to_upper(role) + "_NODES"))) {
      nodes += std::clamp<std::int64_t>(*given, 0, INT32_MAX);
      continue;
    }
    const std::string& label =
        row.fields[role].contains("hardware") ? row.fields[role]["hardware"].text() : row["runner"].text();
    const auto per_node = runners.gpus_per_node(label);
    if (!per_node) return fail("the runner file gives `{}` no single `gpus-per-node`", label);
    // A worker with `gpus-per-worker` is never split over more nodes than it needs.
    const std::int64_t size = row.fields[role]["gpus-per-worker"].integer().value_or(1);
    const std::int64_t usable = size > 0 && size < *per_node ? *per_node / size * size : *per_node;
    nodes += (gpus_of_role(row.fields[role]) + usable - 1) / usable;
  }
  return nodes;
}

}  // namespace

Result<std::int64_t> dram_budget_gb(const Runners& runners, const std::string& label, double utilization,
                                    std::int64_t gpus, bool is_multinode) {
  constexpr std::int64_t kMostMebibytes = 2'861'022;  // 3 TB.
  const yaml::Node& record = runners.record_of(label);
  const auto mebibytes = record["available-cpu-dram-mib"].integer();
  if (!mebibytes) return fail("the runner file gives `{}` no `available-cpu-dram-mib` and `gpus-per-node`", label);
  const std::int64_t per_node = *record["gpus-per-node"].integer();
  if (!is_multinode && gpus > per_node)
    return fail("the item takes {} GPUs, but `gpus-per-node` of `{}` is {}", gpus, label, per_node);
  if (is_multinode && (gpus == 0 || std::max(gpus, per_node) % std::min(gpus, per_node) != 0))
    return fail("workers of {} GPUs do not fill nodes evenly: `gpus-per-node` of `{}` is {}", gpus, label, per_node);
  const Wide bytes = Wide(std::min(*mebibytes, kMostMebibytes)) * kMebibyte * std::min(gpus, per_node);
  return static_cast<std::int64_t>(times_decimal(bytes, utilization) / per_node / 1'000'000'000);
}

Result<std::int64_t> count_nodes(const Matrix& matrix, const Row& row) {
  const RecipeReference reference = find_recipe(matrix.project, row);
  if (reference.is_found() && !reference.selector.starts_with("zip_")) {
    Diagnostics ignored;
    const auto variant = variant_for(matrix.project, reference, row, ignored);
    if (variant && variant->root.find("roles")) return nodes_of_recipe(variant->root);
  }
  return nodes_of_workers(matrix.runners, row);
}

}  // namespace srtctl::matrix
