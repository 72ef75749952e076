#include "srtctl/sweep/attempt.hpp"

namespace srtctl::sweep {

void narrow_to_points(plan::Plan& plan, const std::vector<int>& concurrencies) {
  if (concurrencies.empty() || concurrencies == plan.workload.concurrencies) return;

  bool narrowed = false;
  for (plan::Step& step : plan.steps) {
    if (step.stage != plan::Stage::measure || step.role != plan.workload.type) continue;
    // The native client reads its points from the plan, and InferenceX's scripts from this variable.
    if (step.role == "sa-bench") {
      step.params.set("concurrencies", concurrencies);
      narrowed = true;
    } else if (step.env.contains("CONC_LIST") || plan.environment.contains("CONC_LIST")) {
      step.env["CONC_LIST"] = join_numbers(concurrencies, " ");
      narrowed = true;
    }
  }
  if (narrowed) plan.workload.concurrencies = concurrencies;
}

std::string exclusions(const Item& item, const Words& faulty_nodes) {
  Words all = faulty_nodes;
  if (!item.own_exclusions.empty()) all.push_back(replace_all(replace_all(item.own_exclusions, "\"", ""), "'", ""));
  return join(all, ",");
}

bool would_be_refused_alike(const std::string& message, const TextMap& refused, const TextMap& other) {
  const std::string lower = to_lower(message);
  for (const auto& [name, value] : refused) {
    if (contains(message, "unrecognized option '--" + name)) return other.contains(name);
    const bool is_blamed =
        is_one_of(name, {"account", "partition", "qos", "reservation"}) && contains(lower, "invalid " + name);
    if (is_blamed) return other.get(name) == value;
  }
  return std::ranges::all_of(
      refused, [&](const auto& entry) { return entry.first == "job-name" || other.get(entry.first) == entry.second; });
}

}  // namespace srtctl::sweep
