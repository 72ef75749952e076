#include "srtctl/report/formats.hpp"

#include <set>

#include "srtctl/base/csv.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/version.hpp"
#include "srtctl/results/metrics.hpp"

namespace srtctl::report {
namespace {

constexpr int kReportFormat = 1;

std::string csv_value(const Json& value) {
  if (value.is_string() || value.is_object()) return spreadsheet_cell(text_or_json(value));
  if (!value.is_array()) return value.is_null() ? "" : dump_json(value);
  return spreadsheet_cell(join(mapped(value.items(), text_or_json), "; "));
}

Json::Object figures_listed_as(results::Listed listed, const results::Point& point) {
  Json::Object figures;
  for (const results::MetricEntry& entry : results::metric_table()) {
    if (entry.listed == listed) figures[name_of(entry.metric)] = figure_of(point, entry.metric);
  }
  return figures;
}

Json::Object point_for_report(const ReportedJob& job, const results::Point& point) {
  Json::Object json{{"concurrency", point.concurrency},
                    {"isl", point.isl},
                    {"osl", point.osl},
                    {"valid", point.valid},
                    {"throttled", job.was_throttled(point)},
                    {"working_gpus", point.working_gpus}};
  json.update(figures_listed_as(results::Listed::figure, point));
  json.update({{"latencies", figures_listed_as(results::Listed::latency, point)},
               {"client", point.client},
               {"prompt_mode", point.prompt_mode},
               {"reasons", point.reasons},
               {"notes", point.notes}});
  return json;
}

using OptimalPoints = std::set<const results::Point*>;

OptimalPoints points_on(const std::vector<Front>& fronts) {
  OptimalPoints points;
  for (const Front& front : fronts) {
    for (const Setting& member : front.members) points.insert(member.repeats.begin(), member.repeats.end());
  }
  return points;
}

/// In the CSV, these columns come after the column `cause`, so that the other columns keep their positions.
Json::Object further_keys(const results::Point& point, const OptimalPoints& optimal) {
  Json::Object keys{{"benchmark", point.benchmark},
                    {"repeat", point.repeat},
                    {"failed_requests", point.failed_requests},
                    {"pareto_optimal", optimal.contains(&point)},
                    {"request_rate", point.summary["request_rate"]},
                    {"bottleneck", text_or_null(point.bottleneck)}};
  keys.update(figures_listed_as(results::Listed::slo, point));
  return keys;
}

Json::Object csv_columns(const ReportedJob& job, const results::Point& point, const OptimalPoints& optimal,
                         const Words& parameters) {
  Json::Object columns = {{"job", job.id},           {"name", job.name},           {"variant", job.variant},
                          {"status", job.status},    {"simulated", job.simulated}, {"model", job.model},
                          {"gpu_type", job.gpu_type}};
  columns.update(point_for_report(job, point));
  columns.erase("latencies");
  columns.update(figures_listed_as(results::Listed::latency, point));
  columns.append("cause", job.cause ? job.cause->summary : "");
  columns.update(further_keys(point, optimal));
  columns.update({{"superseded", job.superseded}, {"topology", job.topology}, {"image", job.image}});
  for (const std::string& name : parameters) columns.append("swept." + name, job.swept[name]);
  if (point.concurrency == 0) columns.update({{"concurrency", nullptr}, {"benchmark", nullptr}, {"repeat", nullptr}});
  return columns;
}

/// Each concurrency of the job, with the mean and the 95 % margin of the figures that `compare` judges.
Json means_of(const ReportedJob& job) {
  Json::Array means;
  for (const Setting& setting : settings_measured_by(job)) {
    Json& entry = means.emplace_back(Json::Object{{"benchmark", setting.first().benchmark},
                                                  {"concurrency", setting.first().concurrency},
                                                  {"workload", workload_of(job, setting.first())},
                                                  {"runs", setting.repeats.size()}});
    for (const results::MetricEntry& metric : results::metric_table()) {
      const Sample sample = metric.better == results::Better::neither ? Sample() : setting.sample(metric.metric);
      if (sample.count > 0)
        entry.edit_members()["figures"].set(name_of(metric.metric),
                                            Json::Object{{"mean", sample.mean}, {"margin", sample.margin()}});
    }
  }
  return means;
}

}  // namespace

Json to_json(const std::vector<Front>& fronts) {
  Json::Array listed;
  for (const Front& front : fronts) {
    const std::string_view metric = name_of(front.metric);
    Json::Array members;
    for (const Setting& member : front.members) {
      members
          .emplace_back(Json::Object{
              {"job", member.job->id},
              {"member", member.job->member},
              {"benchmark", member.first().benchmark},
              {"concurrency", member.first().concurrency},
              {"tokens_per_second_per_user", member.sample(results::Metric::tokens_per_second_per_user).mean}})
          .set(metric, member.sample(front.metric).mean);
    }
    listed.emplace_back(Json::Object{{"workload", front.workload}, {"metric", metric}, {"points", std::move(members)}});
  }
  return listed;
}

Json to_json(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms) {
  const std::vector<Front> fronts = fronts_of(jobs, max_ttft_ms);
  const OptimalPoints optimal = points_on(fronts);
  Json::Array listed;
  for (const ReportedJob& job : jobs) {
    Json::Array points;
    for (const results::Point& point : job.points) {
      Json::Object keys = point_for_report(job, point);
      keys.update(further_keys(point, optimal));
      keys.append("workload", workload_of(job, point));
      points.emplace_back(std::move(keys));
    }
    listed.push_back(record_to_json<ListedJob>(job));
    listed.back().set("points", std::move(points));
    listed.back().set("means", means_of(job));
  }
  return Json::Object{{"format", kReportFormat},
                      {"srtctl", version()},
                      {"jobs", std::move(listed)},
                      {"max_ttft_ms", max_ttft_ms},
                      {"fronts", to_json(fronts)}};
}

std::string to_csv(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms) {
  const OptimalPoints optimal = points_on(fronts_of(jobs, max_ttft_ms));
  Words parameters;
  for (const ReportedJob& job : jobs) add_distinct(parameters, job.swept.members().keys());
  const std::vector<results::Point> no_point(1);
  std::string text = join(mapped(csv_columns({}, {}, optimal, parameters).keys(), spreadsheet_cell), ",") + "\r\n";
  for (const ReportedJob& job : jobs) {
    for (const results::Point& point : job.points.empty() ? no_point : job.points) {
      Words cells;
      for (const auto& [name, value] : csv_columns(job, point, optimal, parameters)) cells.push_back(csv_value(value));
      text += join(cells, ",") + "\r\n";
    }
  }
  return text;
}

}  // namespace srtctl::report
