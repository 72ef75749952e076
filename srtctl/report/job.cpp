#include "srtctl/report/job.hpp"

#include <map>
#include <set>

#include "srtctl/base/figures.hpp"
#include "srtctl/bench/points.hpp"
#include "srtctl/power/package/layout.hpp"
#include "srtctl/record/result.hpp"
#include "srtctl/report/startup.hpp"

namespace srtctl::report {
namespace {

/// The number after `label` in a name such as `sa-bench_isl_1024_osl_8192`.
std::optional<int> number_in_name(const std::string& name, std::string_view label) {
  const auto parts = split(name, '_');
  const auto at = std::ranges::find(parts, label);
  const auto number = parts.end() - at > 1 ? parse_integer(at[1]) : std::nullopt;
  return number > 0 ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

bool was_throttled(const power::Timeline& power, int concurrency) {
  const auto window = std::ranges::find(power.windows, concurrency, &power::MeasuredSpan::concurrency);
  return window != power.windows.end() && std::ranges::any_of(power.throttling, [&](const power::Throttling& held) {
           return held.span.start < window->span.end && held.span.end > window->span.start;
         });
}

Row row_of(const record::Point& point, const Json& result, std::optional<int> gpus) {
  Row row{.concurrency = point.concurrency,
          .valid = point.valid,
          .working_gpus = gpus,
          .output_tokens_per_second = point.output_tokens_per_second,
          .total_tokens_per_second = point.total_tokens_per_second,
          .output_tokens_per_second_per_gpu = quotient(point.output_tokens_per_second, gpus),
          .total_tokens_per_second_per_gpu = quotient(point.total_tokens_per_second, gpus),
          .tokens_per_second_per_user = quotient(1000, point.median_tpot_ms),
          .gpu_watts = point.gpu_watts,
          .cpu_watts = point.cpu_watts,
          .output_tokens_per_joule = quotient(1, point.joules_per_output_token),
          .client = result.is_null() ? "" : "other",
          .reasons = point.reasons,
          .notes = point.notes};
  for (const std::string& key : latency_keys()) {
    row.latencies.append(key, point.output_tokens_per_second ? result[key].number() : std::nullopt);
  }
  if (const auto measurement = record::measurement_of(result)) {
    row.client = measurement->client;
    row.prompt_mode = measurement->prompt_mode + (measurement->chat_template ? " with chat template" : "");
  }
  return row;
}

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

/// A job that still runs, or was killed outright, has what its benchmark has committed.
Result<record::Verdict> verdict_so_far(const plan::Plan& plan, const record::JobDirectory& directory) {
  if (path_exists(directory.verdict())) return record::read_verdict(directory.verdict());
  return record::Verdict{.points = bench::read_points(plan, directory)};
}

Result<Job> read_job_directory(const record::JobDirectory& directory, std::size_t most_power_samples) {
  plan::Plan plan = TRY(plan::read_plan(directory.plan()));
  const record::Verdict verdict = TRY(verdict_so_far(plan, directory));
  const auto events = record::read_events(directory);
  Job job{{.id = plan.job_id,
           .name = plan.name,
           .variant = plan.variant,
           .status = std::string(path_exists(directory.verdict()) ? name_of(verdict.status) : "unfinished"),
           .simulated = plan.simulated,
           .model = plan.workload.served_model,
           .gpu_type = plan.metadata["resources"]["gpu_type"].text(),
           .allocated_gpus = plan.allocated_gpus(),
           .started_at = events.empty() ? verdict.started_at : events.front().time,
           .ended_at = verdict.ended_at,
           .cause = verdict.cause,
           .warnings = verdict.warnings,
           .startup = startup_of(events, plan)},
          {},
          environment_in(directory),
          power::read_timeline(power::package_of(plan, directory).root, most_power_samples)};
  const int gpus = plan.working_gpus();
  for (const record::Point& point : verdict.points) {
    const Json result =
        point.result.empty() ? Json() : record::read_result_summary(directory.logs() / point.result).value_or(Json());
    Row& row = job.points.emplace_back(row_of(point, result, gpus > 0 ? std::optional(gpus) : std::nullopt));
    row.isl = plan.workload.isl;
    row.osl = plan.workload.osl;
    row.throttled = was_throttled(job.power, point.concurrency);
  }
  job.plan = std::move(plan);
  return job;
}

Result<Job> read_bare_results(const Path& folder) {
  const std::string name = absolute_path(folder).filename();
  Job job{{.id = name, .name = name, .status = "results"}};
  for (const Path& file : result_files_in(folder)) {
    const Json result = TRY(record::read_result_summary(file));
    const record::Point point = record::point_of(result);
    if (point.concurrency < 1) return fail("{}: `max_concurrency` must be a number above 0", file);
    Row& row = job.points.emplace_back(row_of(point, result, number_in_name(file.stem(), "gpus")));
    row.isl = number_in_name(file.parent_path().filename(), "isl");
    row.osl = number_in_name(file.parent_path().filename(), "osl");
    job.model = result["model_id"].text();
    job.simulated = job.simulated || result["simulated"] == Json(true);
  }
  return job;
}

}  // namespace

const Words& latency_keys() {
  static const Words keys = {"median_ttft_ms", "p90_ttft_ms",    "p99_ttft_ms",   "median_tpot_ms",
                             "p90_tpot_ms",    "p99_tpot_ms",    "median_itl_ms", "p90_itl_ms",
                             "p99_itl_ms",     "median_e2el_ms", "p90_e2el_ms",   "p99_e2el_ms"};
  return keys;
}

Result<Job> read_job(const Path& folder, std::size_t most_power_samples) {
  const record::JobDirectory directory{folder};
  Job job = TRY(path_exists(directory.plan()) ? read_job_directory(directory, most_power_samples)
                                              : read_bare_results(folder));
  std::ranges::stable_sort(job.points, {},
                           [](const Row& row) { return std::tuple(row.isl, row.osl, row.concurrency); });
  return job;
}

std::vector<Path> result_files_in(const Path& folder) {
  std::vector<Path> files;
  for (const Path& results : list_folder(is_folder(folder / "logs") ? folder / "logs" : folder)) {
    if (!results.filename().native().starts_with("sa-bench_")) continue;
    for (const Path& file : list_folder(results)) {
      if (file.filename().native().starts_with("results_concurrency_") && file.extension() == ".json")
        files.push_back(file);
    }
  }
  return files;
}

}  // namespace srtctl::report
