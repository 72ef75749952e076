#include "srtctl/sweep/items.hpp"

#include <unistd.h>

#include <set>

#include "srtctl/base/json_record.hpp"
#include "srtctl/inferencex/workflow.hpp"
#include "srtctl/launch/compute_program.hpp"
#include "srtctl/sweep/relocation.hpp"

namespace srtctl::sweep {
namespace {

/// Two plans get the same digest if they differ only in their lists of points, or in the links through which they reach
/// their files.
std::string digest_of_work(const plan::Plan& given) {
  plan::Plan plan = with_real_paths(given);
  const auto takes_points = [](const plan::Benchmark& benchmark) {
    return benchmark.client == plan::Client::native || benchmark.client == plan::Client::fixed_sequence;
  };
  if (!takes_points(plan.benchmarks.at(0))) return digest_of_plan(to_json(plan));
  plan.environment.erase_keys(inferencex::follows_the_points);
  plan.metadata.edit_members().erase("benchmark");
  for (plan::Step& step : plan.steps) step.env.erase_keys(inferencex::follows_the_points);
  for (plan::Benchmark& benchmark : plan.benchmarks) {
    benchmark.scoring.reset();
    if (!takes_points(benchmark)) continue;
    benchmark.concurrencies.clear();
    // The prompt script's arguments depend on the list of points too.
    const auto setup = std::ranges::find(plan.steps, benchmark.setup_step, &plan::Step::name);
    if (setup == plan.steps.end()) continue;
    std::erase_if(setup->argv, [](const std::string& word) {
      return contains(word, "_") && word.find_first_not_of("0123456789_") == std::string::npos;
    });
  }
  return digest_of_plan(to_json(plan));
}

/// The parts of a job that any two releases agree on: what the user asked for, and how the cluster file and the
/// environment resolved it.
Json essentials_of(const job::Frozen& frozen) {
  const plan::Plan& plan = frozen.plan;
  std::set<std::string> inputs;
  for (const plan::Step& step : plan.steps) {
    if (step.kind != plan::StepKind::worker) continue;
    inputs.insert(step.image);
    for (const plan::Mount& mount : step.mounts) {
      if (mount.target == "/model") inputs.insert(mount.source);
    }
  }
  return Json::Array{frozen.resolved_yaml,
                     plan.variant,
                     plan.nodes,
                     plan.gpus_per_node,
                     plan.sbatch.at(0).get("partition"),
                     mapped(plan.benchmarks, &plan::Benchmark::type),
                     Words(inputs.begin(), inputs.end())};
}

/// Another release may compile the same recipe to a different plan. That is no reason to measure the recipe's points
/// again.
bool is_same_work(const Folder& folder, const Item& item, const job::Frozen& frozen) {
  if (item.release == this_release() || item.name != frozen.plan.name) return false;
  const auto old = load_frozen(folder, item);
  const auto is_kept = [&](const auto& variable) {
    return frozen.plan.environment.get(variable.first) == variable.second;
  };
  return old && essentials_of(*old) == essentials_of(frozen) && std::ranges::all_of(old->plan.environment, is_kept);
}

}  // namespace

std::vector<std::optional<std::size_t>> find_items(const Folder& folder, const State& state,
                                                   const std::vector<PackedJob>& jobs) {
  std::vector<bool> is_claimed(state.items.size());
  const auto claim = [&](const auto& matches) -> std::optional<std::size_t> {
    for (std::size_t index = 0; index < state.items.size(); ++index) {
      if (is_claimed[index] || !matches(state.items[index])) continue;
      is_claimed[index] = true;
      return index;
    }
    return std::nullopt;
  };
  std::map<std::string, std::string> work_digests;
  const auto work_digest_of = [&](const Item& item) -> const std::string& {
    const auto [entry, is_new] = work_digests.try_emplace(item.id);
    if (!is_new) return entry->second;
    if (const auto old = load_frozen(folder, item)) entry->second = digest_of_work(old->plan);
    return entry->second;
  };

  std::vector<std::optional<std::size_t>> found(jobs.size());
  for (std::size_t i = 0; i < jobs.size() && !state.items.empty(); ++i) {
    found[i] = claim([&](const Item& old) { return old.digest == jobs[i].item.digest; });
    if (found[i]) continue;
    const job::Frozen frozen = jobs[i].unpack();
    const std::string work_digest = digest_of_work(frozen.plan);
    found[i] =
        claim([&](const Item& old) { return old.name == frozen.plan.name && work_digest_of(old) == work_digest; });
    if (!found[i]) found[i] = claim([&](const Item& old) { return is_same_work(folder, old, frozen); });
  }
  return found;
}

Result<> ProgramCopies::provide(const Folder& folder, Item& item, const plan::Site& site) {
  const Path program = TRY(launch::compute_program(site));
  const Path target = folder.program(item);
  // Unlink the old copy and do not overwrite it, because earlier jobs run from hard links to it.
  ::unlink(target.c_str());
  const auto [first, is_first] = first_copies_.emplace(program, target);
  if (is_first || ::link(first->second.c_str(), target.c_str()) != 0) TRY(job::copy_program(program, target));
  item.program_format = plan::kPlanFormat;
  return {};
}

Result<> set_items(const Folder& folder, State& state, const std::vector<PackedJob>& jobs) {
  const auto matches = find_items(folder, state, jobs);
  std::set<std::string> ids;
  for (Item& item : state.items) {
    item.superseded = true;
    ids.insert(item.id);
  }
  ProgramCopies programs;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Item& current = jobs[i].item;
    Item* item = matches[i] ? &state.items[*matches[i]] : nullptr;
    if (!item) {
      std::string id = current.digest;
      for (int twin = 1; !ids.insert(id).second; ++twin) id = fmt::format("{}.{}", current.digest, twin);
      item = &state.items.emplace_back(current);
      item->id = id;
      item->digest.clear();
    }
    item->superseded = false;
    item->server = current.server;
    TRY(write_file(folder.frozen(*item), jobs[i].bytes, 0600));
    if (std::exchange(item->digest, current.digest) == current.digest && item->release == this_release()) continue;
    item->release = this_release();
    item->wanted = current.wanted;
    TRY(programs.provide(folder, *item, jobs[i].site));
  }
  return {};
}

}  // namespace srtctl::sweep
