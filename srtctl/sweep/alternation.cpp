#include "srtctl/sweep/alternation.hpp"

#include "srtctl/sweep/begin.hpp"

namespace srtctl::sweep {
namespace {

constexpr int kRetriesOfAStart = 1;

/// The positions of the nodes of one component of the allocation.
std::vector<std::size_t> hosts_in(const plan::Plan& plan, std::size_t component) {
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < plan.hosts.size(); ++position) {
    if (std::cmp_equal(plan.hosts[position].het_group.value_or(0), component)) positions.push_back(position);
  }
  return positions;
}

bool fits_on_nodes_of(const plan::Plan& plan, const plan::Plan& first) {
  for (std::size_t component = 0; component < plan.sbatch.size(); ++component) {
    if (hosts_in(plan, component).size() > hosts_in(first, component).size()) return false;
    if (plan.sbatch[component].get("partition") != first.sbatch[component].get("partition")) return false;
  }
  return true;
}

void pin_to_nodes(plan::Plan& plan, const plan::Plan& first, const Words& nodes) {
  for (std::size_t component = 0; component < plan.sbatch.size(); ++component) {
    std::vector<std::size_t> positions = hosts_in(first, component);
    positions.resize(hosts_in(plan, component).size());
    plan.sbatch[component]["nodelist"] = join(mapped(positions, [&](std::size_t at) { return nodes.at(at); }), ",");
  }
}

}  // namespace

Result<std::vector<job::Frozen>> alternating_jobs(const Sides& sides, int starts) {
  const std::size_t first = fits_on_nodes_of(sides[1].plan, sides[0].plan) ? 0 : 1;
  if (!fits_on_nodes_of(sides[1 - first].plan, sides[first].plan)) {
    return fail("{} and {} cannot run on the same nodes", sides[0].plan.name, sides[1].plan.name)
        .help("they need the same partition, and one must fit into each part of the other's allocation");
  }
  std::vector<job::Frozen> jobs;
  for (int turn = 0; turn < 2 * starts; ++turn) {
    const std::size_t side = (first + turn) % 2;
    jobs.emplace_back(sides[side]).tags.emplace_back(kSideTags[side]);
  }
  return jobs;
}

Result<std::optional<std::vector<Item>>> run_on_same_nodes(std::vector<job::Frozen> jobs, const Observer& observer,
                                                           const std::function<void(const Progress&)>& on_look) {
  const auto run = [&](const std::vector<job::Frozen>& some) -> Result<std::optional<Progress>> {
    const Folder sweep = TRY(
        create(pack_jobs(some), "", {.max_in_flight = 1, .retries = kRetriesOfAStart, .sharing = job::Sharing::none}));
    auto progress = TRY(wait_for(sweep, observer, on_look));
    // Cancel the jobs, because no command would be left to compare their results.
    if (!progress) TRY(cancel(sweep));
    return progress;
  };
  const job::Frozen first = jobs.front();
  jobs.erase(jobs.begin());
  const auto opening = TRY(run({first}));
  if (!opening) return std::nullopt;
  std::vector<Item> items = opening->items;
  if (!opening->succeeded()) return items;
  for (job::Frozen& frozen : jobs) pin_to_nodes(frozen.plan, first.plan, items[0].latest().verdict->nodes);
  const auto rest = TRY(run(jobs));
  if (!rest) return std::nullopt;
  append(items, rest->items);
  return items;
}

}  // namespace srtctl::sweep
