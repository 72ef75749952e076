#include "srtctl/report/job.hpp"

#include <map>
#include <set>

#include "srtctl/plan/listing.hpp"
#include "srtctl/plan/members.hpp"
#include "srtctl/report/startup.hpp"
#include "srtctl/results/bare.hpp"
#include "srtctl/results/time_use.hpp"

namespace srtctl::report {
namespace {

/// For each fact, the values that any node has.
TextMap environment_in(const record::JobDirectory& directory) {
  std::map<std::string, std::set<std::string>> values;
  const auto add = [&](const char* name, const Json& value) {
    if (!value.is_null()) values[name].insert(text_or_json(value));
  };
  for (const Path& file : list_folder(directory.logs() / "nodes")) {
    const Json node = read_json_file(file).value_or(Json());
    for (const char* fact : {"architecture", "kernel", "cpus"}) add(fact, node[fact]);
    for (const Json& gpu : node["gpus"].items()) {
      add("GPU", gpu["name"]);
      add("GPU driver", gpu["driver_version"]);
      add("GPU power limit", gpu["power_limit_w"]);
    }
  }
  TextMap environment;
  for (const auto& [name, seen] : values) environment.append(name, join(Words(seen.begin(), seen.end()), ", "));
  return environment;
}

std::string topology_of(const plan::Plan& plan) {
  OrderedMap<std::map<int, std::size_t>> gpus;  // By role and worker.
  for (const plan::Step& step : plan.steps) {
    if (step.kind != plan::StepKind::worker) continue;
    for (std::size_t node = 0; node < step.nodes.size(); ++node)
      gpus[step.role][step.index] += step.gpus_on(node).size();
  }
  Words roles;
  for (const auto& [role, workers] : gpus)
    roles.push_back(fmt::format("{}x{} {}", workers.size(), workers.begin()->second, role));
  return join(roles, " + ");
}

void sort_points(std::vector<results::Point>& points) {
  std::ranges::stable_sort(points, {},
                           [](const results::Point& point) { return std::tuple(point.isl, point.osl, point.id()); });
}

Result<ReportedJob> read_bare_job(const Path& folder) {
  const std::string name = absolute_path(folder).filename();
  ReportedJob job{{.id = name, .name = name, .status = "results"}};
  job.points = TRY(results::read_bare_results(folder));
  sort_points(job.points);
  for (const results::Point& point : job.points) {
    job.model = point.summary["model_id"].text();
    job.simulated = job.simulated || point.summary["simulated"] == Json(true);
  }
  return job;
}

ReportedJob part_of(ReportedJob job, const plan::Member& member) {
  plan::Plan plan = plan::part_for(*std::move(job.plan), member);
  Words required;
  for (plan::Benchmark& benchmark : plan.benchmarks) {
    plan::list_benchmark(plan, benchmark, plan::own_name(member.id, benchmark.name).value());
    if (!benchmark.is_optional) required.push_back(benchmark.name);
  }
  if (const auto status = enum_named<record::Status>(job.status)) {
    const record::Verdict own = plan::verdict_for(
        {.status = *status, .benchmarks = job.benchmarks, .cause = job.cause, .warnings = job.warnings}, member,
        required);
    std::tie(job.status, job.benchmarks, job.cause, job.warnings) =
        std::tuple(name_of(own.status), own.benchmarks, own.cause, own.warnings);
  }
  std::erase_if(job.points, [&](const results::Point& point) { return !plan::own_name(member.id, point.benchmark); });
  for (results::Point& point : job.points) point.benchmark = plan::own_name(member.id, point.benchmark).value();
  for (power::MeasuredSpan& window : job.power.windows) {
    window.point.benchmark = plan::own_name(member.id, window.point.benchmark).value_or(window.point.benchmark);
  }
  std::tie(job.name, job.variant, job.swept, job.member) =
      std::tie(member.name, member.variant, member.swept, member.id);
  job.plan = std::move(plan);
  return job;
}

}  // namespace

std::vector<ReportedJob> split_by_member(ReportedJob job) {
  std::vector<ReportedJob> parts;
  for (const plan::Member& member : job.plan ? plan::members_of(*job.plan) : std::vector<plan::Member>())
    parts.push_back(part_of(job, member));
  if (parts.empty()) parts.push_back(std::move(job));
  return parts;
}

bool ReportedJob::was_throttled(const results::Point& point) const {
  const power::MeasuredSpan* window = find_by(power.windows, point.id(), &power::MeasuredSpan::point);
  return window && std::ranges::any_of(power.throttling, [&](const power::Throttling& held) {
           return held.span.start < window->span.end && held.span.end > window->span.start;
         });
}

record::GpuHours gpu_hours_of(const std::vector<ReportedJob>& jobs) {
  record::GpuHours hours;
  std::set<std::pair<std::string, double>> counted;
  for (const ReportedJob& job : jobs) {
    if (job.gpu_hours && counted.emplace(job.id, job.started_at).second) hours += *job.gpu_hours;
  }
  return hours;
}

std::vector<const ReportedJob*> jobs_that_count(const std::vector<ReportedJob>& jobs) {
  const bool has_no_others = std::ranges::all_of(jobs, &ReportedJob::superseded);
  std::vector<const ReportedJob*> counted;
  for (const ReportedJob& job : jobs) {
    if (!job.superseded || has_no_others) counted.push_back(&job);
  }
  return counted;
}

ReportedJob report_on(plan::Plan plan, const record::JobDirectory& directory, const record::Verdict* verdict,
                      results::Results results, std::size_t most_power_samples) {
  const record::Verdict ending = verdict ? *verdict : record::Verdict{};
  const auto events = record::read_events(directory);
  std::optional<record::GpuHours> hours = ending.gpu_hours;
  if (verdict && !hours) hours = results::gpu_hours_of(plan, ending, events, results.points);
  ReportedJob job{{.id = plan.job_id,
                   .name = plan.name,
                   .variant = plan.variant,
                   .status = std::string(verdict ? name_of(verdict->status) : "unfinished"),
                   .simulated = plan.simulated,
                   .model = plan.served_model,
                   .gpu_type = plan.metadata["resources"]["gpu_type"].text(),
                   .allocated_gpus = plan.gpus().allocated,
                   .started_at = events.empty() ? ending.started_at : events.front().time,
                   .ended_at = ending.ended_at,
                   .cause = ending.cause,
                   .warnings = ending.warnings,
                   .benchmarks = ending.benchmarks,
                   .startup = startup_of(events, plan),
                   .topology = topology_of(plan),
                   .image = plan.metadata["model"]["container"].text(),
                   .swept = plan.swept,
                   .kernel_cache = ending.kernel_cache,
                   .gpu_hours = hours},
                  directory.root};
  results::ResultFiles unused;
  job.engine_load = record::read_engine_loads(directory);
  if (most_power_samples > 0)
    job.power = power::read_timeline(results::package_of(plan, directory, unused), most_power_samples);
  job.environment = environment_in(directory);
  job.points = std::move(results.points);
  sort_points(job.points);
  job.plan = std::move(plan);
  return job;
}

Result<ReportedJob> read_job(const Path& folder, std::size_t most_power_samples) {
  const record::JobDirectory directory{folder};
  if (!path_exists(directory.plan())) return read_bare_job(folder);
  plan::Plan plan = TRY(plan::read_plan(directory.plan()));
  std::optional<record::Verdict> verdict;
  if (path_exists(directory.verdict())) verdict = TRY(record::read_verdict(directory.verdict()));
  const record::Verdict* known = verdict ? &*verdict : nullptr;
  results::Results results = results::recall_results(plan, directory, known);
  return report_on(std::move(plan), directory, known, std::move(results), most_power_samples);
}

}  // namespace srtctl::report
