#include "srtctl/sweep/party.hpp"

#include <numeric>

#include "srtctl/compile/allocation.hpp"
#include "srtctl/inferencex/workflow.hpp"
#include "srtctl/plan/listing.hpp"
#include "srtctl/sweep/exclusions.hpp"
#include "srtctl/sweep/feasibility.hpp"
#include "srtctl/sweep/relocation.hpp"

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
    return !benchmark.is_optional && !find_by(missing, benchmark.name, &Wanted::benchmark);
  });
  for (plan::Benchmark& benchmark : plan.benchmarks) {
    const auto wanted = std::ranges::find(missing, benchmark.name, &Wanted::benchmark);
    if (wanted == missing.end()) continue;
    narrow_to_points(plan, benchmark, wanted->concurrencies);
    if (benchmark.search) benchmark.search->probes = wanted->probes;
  }
}

}  // namespace

std::vector<Item*> company_of(State& state, Item& host, const std::function<bool(const Item&)>& wants_job,
                              Partitions& partitions) {
  std::vector<Item*> company{&host};
  if (host.server.server.empty() || state.policy.sharing == job::Sharing::none) return company;
  std::vector<Item*> candidates;
  for (Item& other : state.items) {
    if (&other != &host && other.server.server == host.server.server && wants_job(other)) candidates.push_back(&other);
  }
  if (candidates.empty()) return company;
  Seconds longest{0};
  for (const launch::Partition* partition : partitions_of(host, partitions.all())) {
    const Seconds limit = compile::parse_time_limit(partition->time_limit).value_or(Seconds(0));
    if (limit > Seconds(0) && (longest == Seconds(0) || limit < longest)) longest = limit;
  }
  job::Company room(host.server, state.policy.sharing, longest);
  append(company, filtered(candidates, [&](const Item* other) { return room.admit(other->server); }));
  return company;
}

void prepare_attempt(plan::Plan& plan, const Item& item, const Words& excluded) {
  narrow_to_missing(plan, missing_of(item));
  for (TextMap& component : plan.sbatch) {
    if (!excluded.empty()) component["exclude"] = exclusion_list(item, excluded);
  }
}

Result<Party> gather_party(const Folder& folder, std::vector<Item*> items, const Words& excluded) {
  Party party{.items = std::move(items), .members = {""}};
  for (const Item* item : party.items)
    prepare_attempt(party.own.emplace_back(TRY(load_frozen(folder, *item))).plan, *item, excluded);
  if (party.items.size() == 1) return party;
  // An item that has failed before may take the server down, so the other items run first.
  std::vector<std::size_t> turns(party.items.size());
  std::iota(turns.begin(), turns.end(), 0);
  std::ranges::stable_partition(turns, [&](std::size_t at) {
    return !last_cause(*party.items[at]) || party.items[at]->latest().was_passed_over;
  });
  party.shared = job::shared_job(mapped(turns, [&](std::size_t at) { return party.own[at]; }));
  const std::vector<plan::Member> members = plan::members_of(party.shared->plan);
  party.members.resize(turns.size());
  for (std::size_t turn = 0; turn < turns.size(); ++turn) party.members[turns[turn]] = members[turn].id;
  return party;
}

}  // namespace srtctl::sweep
