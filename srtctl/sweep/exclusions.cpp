#include "srtctl/sweep/exclusions.hpp"

#include <set>

#include "srtctl/launch/host_list.hpp"
#include "srtctl/sweep/feasibility.hpp"

namespace srtctl::sweep {
namespace {

/// If one recipe has had the same fault on this many nodes, the recipe is at fault and not the nodes.
constexpr std::size_t kNodesThatConvictARecipe = 3;

bool blames_a_node(const record::Verdict& verdict) {
  return verdict.cause && verdict.cause->retry == record::Retry::elsewhere && !verdict.cause->node.empty();
}

std::vector<const record::Verdict*> verdicts_in_round(const Item& item, int round) {
  std::vector<const record::Verdict*> verdicts;
  for (const Attempt& attempt : item.attempts) {
    if (attempt.job.verdict && attempt.round == round) verdicts.push_back(&*attempt.job.verdict);
  }
  return verdicts;
}

bool follows_the_recipe(const record::Cause& cause, const std::vector<const record::Verdict*>& of_recipe) {
  std::set<std::string_view> nodes;
  for (const record::Verdict* other : of_recipe) {
    if (blames_a_node(*other) && other->cause->kind == cause.kind) nodes.insert(other->cause->node);
  }
  return nodes.size() >= kNodesThatConvictARecipe;
}

}  // namespace

Words suspect_nodes(const Progress& progress) {
  std::vector<const record::Verdict*> accusers;
  std::map<std::string, double> last_good_start;
  for (const Item& item : progress.items) {
    const auto verdicts = verdicts_in_round(item, progress.round);
    for (const record::Verdict* verdict : verdicts) {
      if (blames_a_node(*verdict) && !follows_the_recipe(*verdict->cause, verdicts)) accusers.push_back(verdict);
      if (verdict->status != record::Status::completed) continue;
      for (const std::string& node : verdict->nodes)
        last_good_start[node] = std::max(last_good_start[node], verdict->started_at);
    }
  }

  std::map<std::string, double> evidence;
  for (const record::Verdict* verdict : accusers) {
    const record::Cause& cause = *verdict->cause;
    // A failed transfer counts as half. It has two ends, and the node that reports the failure may be the healthy one.
    if (last_good_start[cause.node] <= verdict->ended_at)
      evidence[cause.node] += cause.kind == record::Fault::kv_transfer ? 0.5 : 1;
  }
  Words suspects;
  for (const auto& [node, weight] : evidence) {
    if (weight >= 1) suspects.push_back(node);
  }
  std::ranges::sort(suspects, {}, [&](const std::string& node) { return std::pair(-evidence[node], node); });
  return suspects;
}

Words nodes_to_exclude(const Item& item, const Words& suspects, const std::vector<launch::Partition>& partitions) {
  const Words own = launch::expand_host_list(item.own_exclusions).value_or(Words{});
  const Words required = launch::expand_host_list(item.required_nodes).value_or(Words{});
  Words excluded;
  const auto has_room = [&](const launch::Partition* partition) {
    const auto is_usable = [&](const std::string& node) {
      return !has(excluded, node) && !has(own, node) && !has(partition->nodes_out_of_service, node);
    };
    return misfit(item, *partition).empty() && std::ranges::count_if(partition->nodes, is_usable) >= item.nodes;
  };
  for (const std::string& node : suspects) {
    excluded.push_back(node);
    if (has(required, node) || std::ranges::none_of(partitions_of(item, partitions), has_room)) excluded.pop_back();
  }
  return excluded;
}

std::string exclusion_list(const Item& item, const Words& excluded) {
  Words all = excluded;
  if (!item.own_exclusions.empty()) all.push_back(item.own_exclusions);
  return join(all, ",");
}

}  // namespace srtctl::sweep
