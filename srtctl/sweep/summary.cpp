#include "srtctl/sweep/summary.hpp"

#include <set>

#include "srtctl/base/json_record.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/results/time_use.hpp"

namespace srtctl::sweep {
namespace {

/// One word: completed, failed, cancelled, timeout, running, pending or unsubmitted.
std::string standing_of(const Item& item) {
  if (is_done(item)) return "completed";
  if (item.attempts.empty() || !item.refusal.empty()) return "unsubmitted";
  const JobView& job = item.latest();
  if (job.verdict) return std::string(name_of(job.verdict->status));
  if (!job.active) return job.queued && job.queued->state == "CANCELLED" ? "cancelled" : "failed";
  return job.is_pending() ? "pending" : "running";
}

std::string trouble_of(const Item& item) {
  if (!item.refusal.empty()) return item.refusal;
  const record::Cause* cause = is_done(item) ? nullptr : last_cause(item);
  return cause ? fmt::format("{} [{}]", cause->summary, cause->kind.to_text()) : "";
}

/// The points of an item. A benchmark that has ended without reporting any, as a custom one may, is not counted.
struct Tally {
  std::vector<int> expected;
  std::vector<int> missing;
  Words missing_names;  // For people.
  Words missing_benchmarks;
  bool measured_nothing = false;

  std::string cell() const {
    if (measured_nothing) return "none measured";
    return expected.empty() ? "-" : fmt::format("{}/{}", expected.size() - missing.size(), expected.size());
  }
};

Tally tally_of(const Item& item) {
  Tally tally;
  const std::vector<Wanted> missing = missing_of(item);
  for (const Wanted& wanted : item.wanted) {
    const bool was_reported = std::ranges::any_of(item.attempts, [&](const Attempt& attempt) {
      return attempt.job.verdict && attempt.job.verdict->has_points_of(wanted.benchmark);
    });
    if (was_reported || find_by(missing, wanted.benchmark, &Wanted::benchmark)) {
      append(tally.expected, wanted.concurrencies);
    } else if (!wanted.concurrencies.empty()) {
      tally.measured_nothing = true;
    }
  }
  if (!tally.expected.empty()) tally.measured_nothing = false;
  for (const Wanted& wanted : missing) {
    tally.missing_benchmarks.push_back(wanted.benchmark);
    if (wanted.concurrencies.empty() && item.wanted.size() > 1) tally.missing_names.push_back(wanted.benchmark);
    for (const int concurrency : wanted.concurrencies) {
      tally.missing.push_back(concurrency);
      tally.missing_names.push_back(record::PointId{wanted.benchmark, concurrency}.cell());
    }
  }
  return tally;
}

record::GpuHours gpu_hours_of(const Progress& progress) {
  record::GpuHours hours;
  std::set<Path> counted;
  for (const JobView* job : progress.jobs()) {
    if (!job->verdict || job->verdict->started_at == 0 || !counted.insert(job->directory.root).second) continue;
    // Use the whole job's verdict. A member's own verdict may say that nothing was delivered although the job delivered
    // points.
    hours += results::recall_gpu_hours(
        job->directory,
        job->member ? record::read_verdict(job->directory.verdict()).value_or(*job->verdict) : *job->verdict);
  }
  return hours;
}

}  // namespace

std::string status_table(const Progress& progress, std::size_t most_rows) {
  std::vector<Words> rows;
  std::vector<Words> later_rows;
  for (const Item& item : progress.items) {
    if (item.superseded) continue;
    const JobView* job = item.attempts.empty() ? nullptr : &item.latest();
    const bool runs = standing_of(item) == "running";
    const bool awaits_canary = is_under_way(item) && !item.attempts.back().released && !progress.canary.empty();
    const std::string stage = !job || !item.refusal.empty() ? "unsubmitted"
                              : awaits_canary               ? "waits for the canary"
                                                            : job->stage();
    Words row{job ? job->id : "-",
              item.name,
              stage,
              tally_of(item).cell(),
              std::to_string(item.attempts.size()),
              runs ? job->queued->elapsed : "",
              runs ? job->queued->nodes : trouble_of(item)};
    // If the table has no room for all jobs, the running jobs come first.
    (runs || progress.items.size() <= most_rows ? rows : later_rows).push_back(std::move(row));
  }
  append(rows, later_rows);
  rows.resize(std::min(rows.size(), most_rows));
  return format_table({"job", "name", "state", "points", "tries", "time", "nodes or cause"}, rows);
}

std::string status_line(const Folder& folder, const Progress& progress) {
  OrderedMap<int> counts;
  for (const Item& item : progress.items) {
    if (!item.superseded) ++counts[standing_of(item)];
  }
  Words parts;
  for (const auto& [standing, count] : counts) parts.push_back(fmt::format("{} {}", count, standing));
  std::string text = fmt::format("{}{}: {}\n", progress.simulated ? "simulated " : "", folder.id(), join(parts, ", "));
  if (!progress.excluded_nodes.empty())
    text += fmt::format("excluded nodes: {}\n", join(progress.excluded_nodes, ", "));
  if (!progress.held.empty()) text += fmt::format("held: {}\n", printable(progress.held));
  if (!progress.halted.empty()) text += fmt::format("stopped: {}\n", printable(progress.halted));
  return text;
}

std::string final_account(const Folder& folder, const Progress& progress) {
  std::vector<Words> rows;
  std::size_t expected = 0;
  std::size_t missing = 0;
  for (const Item& item : progress.items) {
    if (item.superseded) continue;
    const Tally tally = tally_of(item);
    expected += tally.expected.size();
    missing += tally.missing.size();
    const Words ids = mapped(item.attempts, &Attempt::job_id);
    rows.push_back(
        {item.name, standing_of(item), tally.cell(), join(tally.missing_names, ","), join(ids, ","), trouble_of(item)});
  }
  std::string text = format_table({"name", "outcome", "points", "missing", "jobs", "cause"}, rows) + "\n" +
                     status_line(folder, progress);
  text += fmt::format("{} of {} delivered\n", expected - missing, count_of(expected, "point"));
  text += gpu_hours_of(progress).describe(progress.simulated);
  if (!progress.succeeded()) text += fmt::format("to run what is missing: srtctl apply --resume {}\n", folder.root);
  return text + fmt::format("sweep: {}\n", folder.root);
}

Json to_json(const JobView& job) {
  const std::string_view under_way = job.is_pending() ? "pending" : "running";
  Json::Object json{
      {"status", job.active ? under_way : "ended"},
      {"slurm_job_id", parse_integer(job.id) ? Json(job.id) : Json()},
      {"output_dir", job.directory.root.native()},
      {"stage", job.stage()},
      {"slurm_state", job.queued ? Json(job.queued->state) : Json()},
      {"bundle", job.verdict && path_exists(job.directory.bundle()) ? Json(job.directory.bundle().native()) : Json()}};
  if (job.member) json["member"] = job.member->id;
  if (job.verdict) json.update(to_json(*job.verdict).members());
  return json;
}

Json to_json(const Folder& folder, const Progress& progress) {
  Json items = Json::Array{};
  for (const Item& item : progress.items) {
    if (item.superseded) continue;
    Json jobs = mapped(item.attempts, [](const Attempt& attempt) { return to_json(attempt.job); });
    const Tally tally = tally_of(item);
    std::vector<int> expected;
    for (const Wanted& wanted : item.wanted) append(expected, wanted.concurrencies);
    items.push_back(Json::Object{{"name", item.name},
                                 {"status", standing_of(item)},
                                 {"expected", expected},
                                 {"missing", tally.missing},
                                 {"missing_benchmarks", tally.missing_benchmarks},
                                 {"cause", text_or_null(trouble_of(item))},
                                 {"jobs", std::move(jobs)}});
  }
  const char* outcome = progress.succeeded() ? "completed" : "failed";
  Json::Object json{{"sweep", folder.id()},
                    {"sweep_dir", folder.root.native()},
                    {"status", progress.is_over() ? outcome : "running"},
                    {"simulated", progress.simulated},
                    {"stopped", text_or_null(progress.halted)},
                    {"held", text_or_null(progress.held)},
                    {"excluded_nodes", progress.excluded_nodes},
                    {"items", std::move(items)}};
  if (progress.is_over()) json["gpu_hours"] = record_to_json(gpu_hours_of(progress));
  return json;
}

}  // namespace srtctl::sweep
