#include "srtctl/sweep/estimate.hpp"

#include <map>
#include <set>

#include "srtctl/record/verdict.hpp"

namespace srtctl::sweep {
namespace {

// These limits keep a submission quick, even if the output folder holds years of results.
constexpr std::size_t kMostSweepsRecalled = 30;
constexpr std::size_t kMostJobsOfAServer = 5;

/// The GPU-hours that one kind of work has taken.
struct WorkRate {
  double hours = 0;
  std::size_t count = 0;

  void add(double more_hours, std::size_t more) {
    hours += more > 0 ? more_hours : 0;
    count += more;
  }
  double cost_of(std::size_t wanted) const {
    return count > 0 ? hours * static_cast<double>(wanted) / static_cast<double>(count) : 0;
  }
};

struct ServerHistory {
  std::set<std::string> jobs_seen;
  WorkRate loads;
  WorkRate points;
  WorkRate others;  // Benchmarks without points, such as evals.

  void add(const record::Verdict& verdict) {
    const record::GpuHours& hours = *verdict.gpu_hours;
    const auto has_no_points = [&](const record::BenchmarkOutcome& its) { return !verdict.has_points_of(its.name); };
    const double measuring = hours.warm_up + hours.measurement;
    loads.add(hours.container_start + hours.model_load + hours.teardown, 1);
    points.add(measuring, verdict.points.size());
    others.add(hours.evals + (verdict.points.empty() ? measuring : 0),
               std::ranges::count_if(verdict.benchmarks, has_no_points));
  }
};

std::map<std::string, ServerHistory> histories_of(const std::vector<job::ServerKey>& keys, const Path& output_root) {
  std::map<std::string, ServerHistory> histories;
  for (const job::ServerKey& key : keys) {
    if (!key.server.empty()) histories[key.server];
  }
  std::vector<Folder> sweeps = list_sweeps(output_root);
  std::ranges::reverse(sweeps);
  sweeps.resize(std::min(sweeps.size(), kMostSweepsRecalled));
  for (const Folder& folder : sweeps) {
    const State state = folder.load().value_or(State{});
    for (const Item& item : state.items) {
      const auto history = histories.find(item.server.server);
      if (history == histories.end() || item.attempts.empty() || history->second.loads.count == kMostJobsOfAServer)
        continue;
      const std::string& id = item.attempts.back().job_id;
      if (!history->second.jobs_seen.insert(id).second) continue;
      const auto verdict = record::read_verdict(folder.job(id).verdict());
      // Check the attempt, because Slurm may have reused the id for a job of another sweep.
      if (verdict && verdict->status == record::Status::completed && verdict->gpu_hours &&
          verdict->attempt.starts_with(folder.id()))
        history->second.add(*verdict);
    }
  }
  std::erase_if(histories, [](const auto& entry) { return entry.second.loads.count == 0; });
  return histories;
}

}  // namespace

std::string describe_estimate(const std::vector<PackedJob>& jobs, job::Sharing sharing) {
  const std::vector<job::ServerKey> keys = servers_of(jobs);
  const auto histories = histories_of(keys, jobs.at(0).output_root);
  if (histories.empty()) return "";
  double starting = 0;
  double measuring = 0;
  std::size_t known_items = 0;
  std::size_t unknown_benchmarks = 0;
  for (const std::vector<std::size_t>& company : job::companies_of(keys, sharing)) {
    const auto history = histories.find(keys[company.front()].server);
    if (history == histories.end()) continue;
    starting += history->second.loads.cost_of(1);
    known_items += company.size();
    for (const std::size_t member : company) {
      for (const Wanted& wanted : jobs[member].item.wanted) {
        const WorkRate& rate = wanted.concurrencies.empty() ? history->second.others : history->second.points;
        measuring += rate.cost_of(std::max<std::size_t>(wanted.concurrencies.size(), 1));
        if (rate.count == 0) ++unknown_benchmarks;
      }
    }
  }
  std::size_t earlier = 0;
  for (const auto& [server, history] : histories) earlier += history.loads.count;
  Words left_out;
  if (known_items < jobs.size())
    left_out.push_back(count_of(jobs.size() - known_items, "recipe") + " with a new server");
  if (unknown_benchmarks > 0) left_out.push_back(count_of(unknown_benchmarks, "benchmark") + " of a new kind");
  return fmt::format("Going by {} of the same server: about {:.2f} GPU-hours, of which {:.2f} to start and stop{}",
                     count_of(earlier, "earlier job"), starting + measuring, starting,
                     left_out.empty() ? "" : ". That leaves out " + join(left_out, " and "));
}

}  // namespace srtctl::sweep
