#include "srtctl/sweep/feasibility.hpp"

#include "srtctl/compile/allocation.hpp"

namespace srtctl::sweep {
namespace {

std::string overtime(const Item& item, const launch::Partition& partition) {
  const Seconds limit = compile::parse_time_limit(partition.time_limit).value_or(Seconds(0));
  if (limit == Seconds(0) || (item.time_limit_s > Seconds(0) && item.time_limit_s <= limit)) return "";
  return fmt::format("its time limit is above that of the partition {}, which is {}; lower `slurm.time_limit`",
                     partition.name, format_duration(limit));
}

/// Returns an empty text if some partition has no fault, or if there are no partitions.
std::string fault_of_each(const std::vector<const launch::Partition*>& partitions, const auto& fault_of) {
  const Words faults = mapped(partitions, [&](const launch::Partition* partition) { return fault_of(*partition); });
  return has(faults, "") ? "" : join(faults, "; ");
}

bool is_limit_on_one_job(std::string_view reason) {
  const bool is_of_accounting = reason.starts_with("QOS") || reason.starts_with("Assoc");
  return is_of_accounting &&
         (contains(reason, "PerJob") || contains(reason, "PerNode") || reason.starts_with("QOSMin"));
}

}  // namespace

std::vector<const launch::Partition*> partitions_of(const Item& item, const std::vector<launch::Partition>& all) {
  std::vector<const launch::Partition*> own;
  for (const launch::Partition& partition : all) {
    if (item.partition.empty() ? partition.is_default : has(split(item.partition, ','), partition.name))
      own.push_back(&partition);
  }
  return own;
}

std::string misfit(const Item& item, const launch::Partition& partition) {
  if (item.nodes <= std::ssize(partition.nodes)) return "";
  return fmt::format("a job needs {}, but the {} has {}", count_of(item.nodes, "node"),
                     item.partition.empty() ? "default partition" : "partition " + partition.name,
                     partition.nodes.size());
}

std::string misfit(const Item& item, const std::vector<launch::Partition>& all) {
  return fault_of_each(partitions_of(item, all),
                       [&](const launch::Partition& partition) { return misfit(item, partition); });
}

bool may_never_pass(std::string_view reason) {
  return is_one_of(reason, {"BadConstraints", "PartitionConfig", "PartitionNodeLimit", "PartitionTimeLimit"}) ||
         is_limit_on_one_job(reason);
}

std::string why_it_never_starts(const Item& item, std::string_view reason, const std::vector<launch::Partition>& all) {
  if (!may_never_pass(reason)) return "";
  // A QOS may lift a partition's limits, so those limits count only once Slurm itself has named one as the reason.
  const std::string beyond_limits = fault_of_each(partitions_of(item, all), [&](const launch::Partition& partition) {
    if (item.nodes > partition.most_nodes.value_or(item.nodes))
      return fmt::format("the partition {} gives a job at most {}", partition.name,
                         count_of(*partition.most_nodes, "node"));
    const std::string too_large = misfit(item, partition);
    return too_large.empty() ? overtime(item, partition) : too_large;
  });
  // Slurm's reason alone is not always proof. With several partitions, it refers only to the one that Slurm tried last.
  // And Slurm also gives PartitionNodeLimit when nodes are merely down.
  const bool is_final = !contains(item.partition, ",") && reason != "PartitionNodeLimit";
  if (!is_final && beyond_limits.empty()) return "";
  return fmt::format("Slurm can never start it ({}){}{}", reason, beyond_limits.empty() ? "" : ": ", beyond_limits);
}

bool room_will_come(const launch::Refusal& refusal, const Item& item, const std::vector<const Item*>& queued) {
  if (refusal.kind == launch::Refusal::Kind::queue_full) return !queued.empty();
  // If Slurm accepted a job that is at least as large and as long, this job's size and length are not the reason.
  const auto asks_as_much = [&](const Item* other) {
    const bool is_as_long = other->time_limit_s == Seconds(0) ||
                            (item.time_limit_s > Seconds(0) && item.time_limit_s <= other->time_limit_s);
    return is_as_long && other->nodes >= item.nodes && other->gpus >= item.gpus && other->partition == item.partition &&
           other->charged_to == item.charged_to;
  };
  return refusal.kind == launch::Refusal::Kind::policy && std::ranges::any_of(queued, asks_as_much);
}

}  // namespace srtctl::sweep
