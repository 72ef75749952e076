#include "srtctl/report/find_jobs.hpp"

#include <set>

#include "srtctl/base/parallel.hpp"
#include "srtctl/bundle/read.hpp"
#include "srtctl/results/bare.hpp"

namespace srtctl::report {
namespace {

constexpr int kDeepestSearch = 4;
// A single job's power is drawn in detail, but a page with hundreds of jobs must still load at once.
constexpr std::size_t kPowerSamplesInAll = 6000;
constexpr std::size_t kFewestPowerSamples = 100;

/// A sweep links to its jobs by their ids. Slurm may since have given such an id to a job of another sweep.
bool is_link_to_anothers_job(const record::JobDirectory& job) {
  const Path sweep = job.root.parent_path().parent_path();
  if (job.root.parent_path().filename() != "jobs" || !path_exists(sweep / "sweep.json")) return false;
  const std::string attempt = read_json_file(job.verdict()).value_or(Json())["attempt"].text();
  std::error_code ignored;
  return !attempt.empty() && Path(attempt).parent_path() != std::filesystem::canonical(sweep, ignored).filename();
}

class JobFinder {
 public:
  std::vector<Path> sources;

  /// Returns false if no job is found at `path`.
  bool search(const Path& path, int depth = 0) {
    if (!is_folder(path)) return (depth == 0 || path.native().ends_with(".tar.zst")) && add(path);
    const record::JobDirectory job{path};
    if (is_link_to_anothers_job(job)) return false;
    if (path_exists(job.plan()) && (path_exists(job.events()) || path_exists(job.verdict()))) return add(path);
    if (results::has_bare_results(path)) return add(path);
    bool found = false;
    if (depth == kDeepestSearch) return found;
    std::vector<Path> entries = list_folder(path);
    std::ranges::stable_sort(entries, {}, [](const Path& entry) { return parse_integer(entry.filename().native()); });
    for (const Path& entry : entries) found = search(entry, depth + 1) || found;
    return found;
  }

 private:
  bool add(const Path& source) {
    std::error_code ignored;
    if (seen_.insert(std::filesystem::weakly_canonical(source, ignored)).second) sources.push_back(source);
    return true;
  }

  std::set<Path> seen_;
};

Result<ReportedJob> read_source(const Path& source, std::size_t most_power_samples) {
  if (is_folder(source)) return read_job(source, most_power_samples);
  const bundle::OpenedJob opened = TRY(bundle::open_job(source, [](std::string_view member) {
    return member.ends_with(".json") || member.ends_with(".csv") ||
           is_one_of(Path(member).filename().native(), {"events.jsonl", record::kEngineLoadFile});
  }));
  return read_job(opened.directory.root, most_power_samples);
}

}  // namespace

Result<std::vector<ReportedJob>> read_jobs(const Words& paths) {
  JobFinder finder;
  for (const std::string& path : paths) {
    if (!path_exists(path)) return fail("{} does not exist", path);
    if (!finder.search(path))
      return fail("{} holds no job", path).help("give job directories, bundles, sweeps or folders of results");
  }
  const std::vector<Path>& sources = finder.sources;
  const std::size_t samples = std::clamp(kPowerSamplesInAll / sources.size(), kFewestPowerSamples, kMostPowerSamples);
  std::vector<Result<ReportedJob>> read(sources.size());
  parallel_for(sources.size(), [&](std::size_t i) { read[i] = read_source(sources[i], samples); });

  std::vector<ReportedJob> jobs;
  std::set<std::pair<std::string, double>> known;  // The same job may be found both as a directory and as a bundle.
  for (std::size_t i = 0; i < read.size(); ++i) {
    if (!read[i]) {
      const Error& error = read[i].error();
      return contains(error.message, sources[i].native()) ? fail(error) : fail("{}: {}", sources[i], error.message);
    }
    if (!read[i]->plan || known.emplace(read[i]->id, read[i]->started_at).second)
      std::ranges::move(split_by_member(*std::move(read[i])), std::back_inserter(jobs));
  }
  return jobs;
}

}  // namespace srtctl::report
