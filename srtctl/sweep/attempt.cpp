#include "srtctl/sweep/attempt.hpp"

#include "srtctl/inferencex/workflow.hpp"
#include "srtctl/plan/listing.hpp"
#include "srtctl/sweep/exclusions.hpp"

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
  plan::drop_benchmarks(plan, [&](const plan::Benchmark& benchmark) {
    return !benchmark.is_optional && std::ranges::count(missing, benchmark.name, &Wanted::benchmark) == 0;
  });
  for (plan::Benchmark& benchmark : plan.benchmarks) {
    const auto wanted = std::ranges::find(missing, benchmark.name, &Wanted::benchmark);
    if (wanted == missing.end()) continue;
    narrow_to_points(plan, benchmark, wanted->concurrencies);
    if (benchmark.search) benchmark.search->probes = wanted->probes;
  }
}

}  // namespace

void prepare_attempt(plan::Plan& plan, const Item& item, const std::vector<Wanted>& missing,
                     const Words& faulty_nodes) {
  narrow_to_missing(plan, missing);
  for (TextMap& component : plan.sbatch) {
    if (!faulty_nodes.empty()) component["exclude"] = exclusion_list(item, faulty_nodes);
  }
}

}  // namespace srtctl::sweep
