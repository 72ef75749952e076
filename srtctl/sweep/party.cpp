#include "srtctl/sweep/party.hpp"

#include <numeric>

#include "srtctl/compile/allocation.hpp"
#include "srtctl/sweep/attempt.hpp"
#include "srtctl/sweep/feasibility.hpp"
#include "srtctl/sweep/relocation.hpp"

namespace srtctl::sweep {

std::vector<std::size_t> company_of(const State& state, std::size_t index,
                                    const std::function<bool(std::size_t)>& wants_job, Partitions& partitions) {
  const Item& host = state.items[index];
  std::vector<std::size_t> candidates;
  for (std::size_t other = 0; other < state.items.size() && !host.server.server.empty(); ++other) {
    if (other != index && state.items[other].server.server == host.server.server && wants_job(other))
      candidates.push_back(other);
  }
  std::vector<std::size_t> company{index};
  if (candidates.empty() || state.policy.sharing == job::Sharing::none) return company;
  Seconds longest{0};
  for (const launch::Partition* partition : partitions_of(host, partitions.all())) {
    const Seconds limit = compile::parse_time_limit(partition->time_limit).value_or(Seconds(0));
    if (limit > Seconds(0) && (longest == Seconds(0) || limit < longest)) longest = limit;
  }
  job::Company room(host.server, state.policy.sharing, longest);
  std::ranges::copy_if(candidates, std::back_inserter(company),
                       [&](std::size_t other) { return room.admit(state.items[other].server); });
  return company;
}

Result<Party> gather_party(const Folder& folder, const Progress& progress, std::vector<std::size_t> items,
                           const Words& excluded) {
  Party party{.items = std::move(items), .members = {""}};
  for (const std::size_t member : party.items) {
    const Item& item = progress.state.items[member];
    prepare_attempt(party.own.emplace_back(TRY(load_frozen(folder, item))).plan, item,
                    progress.items[member].missing(item), excluded);
  }
  if (party.items.size() == 1) return party;
  // An item that has failed before may take the server down, so the other items run first.
  std::vector<std::size_t> turns(party.items.size());
  std::iota(turns.begin(), turns.end(), 0);
  std::ranges::stable_partition(turns, [&](std::size_t at) {
    const ItemProgress& item = progress.items[party.items[at]];
    return !item.last_cause() || item.jobs.back().was_passed_over;
  });
  std::vector<job::Frozen> in_turn;
  for (const std::size_t at : turns) in_turn.push_back(party.own[at]);
  party.shared = job::shared_job(std::move(in_turn));
  const std::vector<plan::Member> members = plan::members_of(party.shared->plan);
  party.members.resize(turns.size());
  for (std::size_t turn = 0; turn < turns.size(); ++turn) party.members[turns[turn]] = members[turn].id;
  return party;
}

}  // namespace srtctl::sweep
