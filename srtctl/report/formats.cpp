#include "srtctl/report/formats.hpp"

#include <cmath>

#include "srtctl/base/csv.hpp"
#include "srtctl/base/embedded.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/version.hpp"
#include "srtctl/results/metrics.hpp"

namespace srtctl::report {
namespace {

constexpr int kReportFormat = 1;

/// Times count from the job's start, and numbers have no more digits than a chart shows.
Json power_for_page(const ReportedJob& job) {
  const auto into_job = [&](double time) { return std::round(10 * (time - job.started_at)) / 10; };
  const auto span = [&](const power::TimeSpan& of, Json::Object members = {}) {
    members.update({{"start", into_job(of.start)}, {"end", into_job(of.end)}});
    return members;
  };
  Json::Array traces;
  Json::Array gaps;
  for (const power::Trace& trace : job.power.traces) {
    Json::Array times;
    Json::Array watts;
    for (const double time : trace.times) times.emplace_back(into_job(time));
    for (const double value : trace.watts) watts.emplace_back(std::lround(value));
    Json& drawn =
        traces.emplace_back(Json::Object{{"host", trace.host}, {"role", trace.role}, {"devices", trace.devices}});
    drawn.set("times", std::move(times));
    drawn.set("watts", std::move(watts));
    for (const power::TimeSpan& gap : trace.gaps)
      gaps.emplace_back(span(gap, {{"host", trace.host}, {"role", trace.role}}));
  }
  Json::Array throttling;
  for (const power::Throttling& held : job.power.throttling) {
    throttling.emplace_back(span(held.span, {{"host", held.host}, {"gpu", held.gpu}, {"reason", held.reason}}));
  }
  Json::Array windows;
  for (const power::MeasuredSpan& window : job.power.windows) {
    windows.emplace_back(span(window.span, {{"label", window.point.cell()}, {"point", window.point.describe()}}));
  }
  Json power = Json::Object{{"gaps", gaps}, {"throttling", throttling}, {"windows", windows}};
  power.set("traces", std::move(traces));
  return power;
}

/// Empty in a build that did not find Chart.js; the page then has its tables only.
std::string_view chart_library() {
  const auto files = embedded_files();
  const auto file =
      std::ranges::find_if(files, [](const EmbeddedFile& f) { return f.path.ends_with("/chart.min.js"); });
  return file == files.end() ? "" : file->content;
}

std::string csv_value(const Json& value) {
  if (value.is_string()) return spreadsheet_cell(value.text());
  if (!value.is_array()) return value.is_null() ? "" : dump_json(value);
  Words words;
  for (const Json& item : value.items()) words.push_back(item.text());
  return spreadsheet_cell(join(words, "; "));
}

Json::Object figures_listed_as(results::Listed listed, const results::Point& point) {
  Json::Object figures;
  for (const results::MetricEntry& entry : results::metric_table()) {
    if (entry.listed == listed) figures[entry.name] = figure_of(point, entry.metric);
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

/// In the CSV these come last, so that the other columns keep their places.
Json::Object identity_and_failures(const results::Point& point) {
  return {{"benchmark", point.benchmark}, {"repeat", point.repeat}, {"failed_requests", point.failed_requests}};
}

Json::Object csv_columns(const ReportedJob& job, const results::Point& point) {
  Json::Object columns = {{"job", job.id},           {"name", job.name},           {"variant", job.variant},
                          {"status", job.status},    {"simulated", job.simulated}, {"model", job.model},
                          {"gpu_type", job.gpu_type}};
  columns.update(point_for_report(job, point));
  columns.erase("latencies");
  columns.update(figures_listed_as(results::Listed::latency, point));
  columns.append("cause", job.cause ? job.cause->summary : "");
  columns.update(identity_and_failures(point));
  if (point.concurrency == 0) columns.update({{"concurrency", nullptr}, {"benchmark", nullptr}, {"repeat", nullptr}});
  return columns;
}

}  // namespace

Json to_json(const std::vector<ReportedJob>& jobs) {
  Json::Array listed;
  for (const ReportedJob& job : jobs) {
    Json::Array points;
    for (const results::Point& point : job.points) {
      points.emplace_back(point_for_report(job, point)).edit_members().update(identity_and_failures(point));
    }
    listed.push_back(record_to_json<ListedJob>(job));
    listed.back().set("points", std::move(points));
  }
  return Json::Object{{"format", kReportFormat}, {"srtctl", version()}, {"jobs", std::move(listed)}};
}

std::string to_csv(const std::vector<ReportedJob>& jobs) {
  Words cells;
  for (const auto& [name, value] : csv_columns({}, {})) cells.push_back(name);
  std::string text = join(cells, ",") + "\r\n";
  for (const ReportedJob& job : jobs) {
    for (const results::Point& point : job.points.empty() ? std::vector<results::Point>(1) : job.points) {
      cells.clear();
      for (const auto& [name, value] : csv_columns(job, point)) cells.push_back(csv_value(value));
      text += join(cells, ",") + "\r\n";
    }
  }
  return text;
}

std::string to_html(const std::vector<ReportedJob>& jobs) {
  Json data = to_json(jobs);
  Json::Array& listed = data.edit_members()["jobs"].edit_items();
  for (std::size_t i = 0; i < jobs.size(); ++i) listed[i].set("power", power_for_page(jobs[i]));
  for (const results::MetricEntry& entry : results::metric_table())
    data.edit_members()["headings"].set(entry.name, entry.heading);
  const auto part = [](std::string_view name) { return embedded_file(fmt::format("srtctl/report/page/{}", name)); };
  // Users' text reaches the page only as this JSON, in which no `<` is left to end the element.
  const std::string json = replace_all(dump_json(data, {.compact = true}), "<", "\\u003c");
  return fmt::format(fmt::runtime(part("page.html")), fmt::arg("style", part("page.css")), fmt::arg("data", json),
                     fmt::arg("library", chart_library()), fmt::arg("helpers", part("helpers.js")),
                     fmt::arg("charts", part("charts.js")), fmt::arg("power", part("power.js")),
                     fmt::arg("page", part("page.js")));
}

}  // namespace srtctl::report
