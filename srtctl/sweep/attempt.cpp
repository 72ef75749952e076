#include "srtctl/sweep/attempt.hpp"

#include "srtctl/inferencex/workflow.hpp"

namespace srtctl::sweep {
namespace {

void narrow_to_points(plan::Plan& plan, plan::Benchmark& benchmark, const std::vector<int>& concurrencies) {
  const auto client = std::ranges::find(plan.steps, benchmark.step, &plan::Step::name);
  if (concurrencies.empty() || concurrencies == benchmark.concurrencies || client == plan.steps.end()) return;
  if (benchmark.client != plan::Client::native) {
    constexpr std::string_view kList = inferencex::kConcurrencyList;
    if (!client->env.contains(kList) && !plan.environment.contains(kList)) return;
    client->env[kList] = join_numbers(concurrencies, " ");
  }
  benchmark.concurrencies = concurrencies;
}

void narrow_to_missing(plan::Plan& plan, const std::vector<Wanted>& missing) {
  if (missing.empty()) return;
  std::erase_if(plan.benchmarks, [&](const plan::Benchmark& benchmark) {
    if (benchmark.is_optional || std::ranges::count(missing, benchmark.name, &Wanted::benchmark) > 0) return false;
    std::erase_if(plan.steps, [&](const plan::Step& step) {
      return step.name == benchmark.step || step.name == benchmark.setup_step;
    });
    plan.file_texts.erase(benchmark.folder().native() + "/");
    return true;
  });
  for (plan::Benchmark& benchmark : plan.benchmarks) {
    const auto wanted = std::ranges::find(missing, benchmark.name, &Wanted::benchmark);
    if (wanted != missing.end()) narrow_to_points(plan, benchmark, wanted->concurrencies);
  }
}

}  // namespace

std::string exclusions(const Item& item, const Words& faulty_nodes) {
  Words all = faulty_nodes;
  if (!item.own_exclusions.empty()) all.push_back(replace_all(replace_all(item.own_exclusions, "\"", ""), "'", ""));
  return join(all, ",");
}

void prepare_attempt(plan::Plan& plan, const Item& item, const std::vector<Wanted>& missing,
                     const Words& faulty_nodes) {
  narrow_to_missing(plan, missing);
  for (TextMap& component : plan.sbatch) {
    if (!faulty_nodes.empty()) component["exclude"] = exclusions(item, faulty_nodes);
  }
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
