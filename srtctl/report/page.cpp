// The report as one HTML page. Its scripts, under page/, only show what is worked out here and in formats.cpp.

#include <cmath>

#include "srtctl/base/embedded.hpp"
#include "srtctl/report/differences.hpp"
#include "srtctl/report/formats.hpp"

namespace srtctl::report {
namespace {

constexpr std::size_t kMostEngineLoads = 600;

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
    Json& drawn =
        traces.emplace_back(Json::Object{{"host", trace.host}, {"role", trace.role}, {"devices", trace.devices}});
    drawn.set("times", mapped(trace.times, into_job));
    drawn.set("watts", mapped(trace.watts, [](double watts) { return std::lround(watts); }));
    for (const power::TimeSpan& gap : trace.gaps)
      gaps.emplace_back(span(gap, {{"host", trace.host}, {"role", trace.role}}));
  }
  const Json throttling = mapped(job.power.throttling, [&](const power::Throttling& held) {
    return span(held.span, {{"host", held.host}, {"gpu", held.gpu}, {"reason", held.reason}});
  });
  const Json windows = mapped(job.power.windows, [&](const power::MeasuredSpan& window) {
    return span(window.span, {{"label", window.point.cell()}, {"point", window.point.describe()}});
  });
  Json power = Json::Object{{"gaps", gaps}, {"throttling", throttling}, {"windows", windows}};
  power.set("traces", std::move(traces));
  return power;
}

/// Empty in a build that did not find Chart.js; the page then has its tables only.
std::string_view chart_library() {
  const auto* file = find_where(embedded_files(), [](const auto& f) { return f.path.ends_with("/chart.min.js"); });
  return file ? file->content : "";
}

Json engine_load_for_page(const ReportedJob& job) {
  OrderedMap<std::vector<const record::EngineLoad*>> by_role;
  for (const record::EngineLoad& load : job.engine_load) by_role[load.role].push_back(&load);
  Json::Object roles;
  for (const auto& [role, loads] : by_role) {
    for (std::size_t i = 0; i < loads.size(); i += 1 + loads.size() / kMostEngineLoads) {
      const auto percent = loads[i]->kv_usage ? Json(std::lround(100 * *loads[i]->kv_usage)) : Json();
      roles[role].push_back(
          Json::Array{std::round(100 * (loads[i]->time - job.started_at)) / 100, loads[i]->waiting, percent});
    }
  }
  return roles;
}

/// The settings that all jobs share are stored only once, because a page may have hundreds of jobs.
void add_settings(const std::vector<ReportedJob>& jobs, Json& data) {
  const std::vector<Facts> all = mapped(jobs, chosen_facts_of);
  Json shared = Json::Object{};
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    Json own = Json::Object{};
    for (const Facts::value_type& fact : all[i]) {
      const auto& [name, value] = fact;
      const auto agrees = [&](const Facts& other) {
        return other.contains(fact.first) && other.at(fact.first) == fact.second;
      };
      if (!shared.contains(name)) (i == 0 && std::ranges::all_of(all, agrees) ? shared : own).set(name, value);
    }
    data.edit_members()["jobs"].edit_items()[i].set("settings", std::move(own));
  }
  data.set("settings", std::move(shared));
}

}  // namespace

std::string to_html(const std::vector<ReportedJob>& jobs, std::optional<double> max_ttft_ms) {
  Json data = to_json(jobs, max_ttft_ms);
  Json::Array& listed = data.edit_members()["jobs"].edit_items();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    listed[i].set("power", power_for_page(jobs[i]));
    listed[i].set("engine_load", engine_load_for_page(jobs[i]));
  }
  add_settings(jobs, data);
  data.set("energy_fronts", to_json(fronts_of(jobs, max_ttft_ms, results::Metric::output_tokens_per_joule)));
  data.set("csv", to_csv(jobs, max_ttft_ms));
  for (const results::MetricEntry& entry : results::metric_table()) {
    data.edit_members()["metrics"].set(
        name_of(entry.metric), Json::Object{{"heading", entry.heading}, {"direction", static_cast<int>(entry.better)}});
  }
  // Chart.js is most of a page's size, and a cancelled sweep writes thousands of pages that have nothing to draw.
  const bool has_charts =
      std::ranges::any_of(jobs, [](const ReportedJob& job) { return job.started_at > 0 || !job.points.empty(); });
  data.set("lacks_chart_library", has_charts && chart_library().empty());
  const auto part = [](std::string_view name) { return embedded_file(fmt::format("srtctl/report/page/{}", name)); };
  // Users' text reaches the page only inside this JSON. Each `<` is escaped, so that no text can end the script
  // element.
  const std::string json = replace_all(dump_json(data, {.compact = true}), "<", "\\u003c");
  return fmt::format(fmt::runtime(part("page.html")), fmt::arg("style", part("page.css")), fmt::arg("data", json),
                     fmt::arg("library", has_charts ? chart_library() : ""), fmt::arg("helpers", part("helpers.js")),
                     fmt::arg("charts", part("charts.js")), fmt::arg("power", part("power.js")),
                     fmt::arg("tables", part("tables.js")), fmt::arg("comparison", part("comparison.js")),
                     fmt::arg("page", part("page.js")));
}

}  // namespace srtctl::report
