#include "srtctl/report/compare.hpp"

#include <map>
#include <set>

#include "srtctl/base/terminal.hpp"
#include "srtctl/results/metrics.hpp"

namespace srtctl::report {
namespace {

/// The metrics that have a better and a worse direction.
std::vector<results::MetricEntry> compared_metrics() {
  std::vector<results::MetricEntry> metrics;
  std::ranges::copy_if(results::metric_table(), std::back_inserter(metrics),
                       [](const results::MetricEntry& entry) { return entry.better != results::Better::neither; });
  return metrics;
}

struct Measured {
  const ReportedJob* job = nullptr;
  const results::Point* row = nullptr;
  int valid_ones = 0;  // Of all that have its key.
};

using PointKey = std::pair<std::string, int>;
using Side = std::map<PointKey, Measured>;

std::string recipe_of(const ReportedJob& job) { return job.variant.empty() ? job.name : job.name + ":" + job.variant; }

bool is_one_recipe(const std::vector<ReportedJob>& jobs) {
  return std::ranges::all_of(jobs, [&](const ReportedJob& job) { return recipe_of(job) == recipe_of(jobs.front()); });
}

Side side_of(const std::vector<ReportedJob>& jobs, bool by_recipe) {
  Side side;
  for (const ReportedJob& job : jobs) {
    for (const results::Point& row : job.points) {
      const std::string lengths = row.isl && row.osl ? fmt::format("{}/{}", *row.isl, *row.osl) : "";
      Words label{by_recipe ? recipe_of(job) : "", row.benchmark == record::kSoleBenchmark ? "" : row.benchmark,
                  lengths};
      std::erase(label, "");
      Measured& kept = side[{join(label, " "), row.concurrency}];
      if (!kept.row || std::pair(row.valid, job.started_at) >= std::pair(kept.row->valid, kept.job->started_at))
        kept = {&job, &row, kept.valid_ones};
      kept.valid_ones += row.valid ? 1 : 0;
    }
  }
  return side;
}

std::string name_of_point(const PointKey& key) {
  return fmt::format("{}{}concurrency {}", key.first, key.first.empty() ? "" : " at ", key.second);
}

void add_warnings(const PointKey& key, const Measured& base, const Measured& next, Words& warnings) {
  const auto differ = [&](std::string_view what, const std::string& before, const std::string& after) {
    if (before == after || before.empty() || after.empty()) return;
    add_once(warnings, fmt::format("the sides used different {}: {}, and {}", what, before, after));
  };
  differ("clients", base.row->client, next.row->client);
  differ("prompt modes", base.row->prompt_mode, next.row->prompt_mode);
  differ("models", base.job->model, next.job->model);
  for (const auto& [side, measured] : {std::pair{"base", base}, {"new", next}}) {
    if (measured.job->simulated) add_once(warnings, fmt::format("the {} side is simulated", side));
    if (measured.valid_ones > 1) {
      warnings.push_back(fmt::format("the {} side has {} measurements of {}; the latest, in job {}, counts", side,
                                     measured.valid_ones, name_of_point(key), measured.job->id));
    }
    if (measured.job->was_throttled(*measured.row))
      warnings.push_back(fmt::format("a GPU of the {} side was throttled: {}", side, name_of_point(key)));
  }
}

void add_match(const PointKey& key, const results::Point& base, const results::Point& next,
               std::optional<double> threshold, Comparison& out) {
  MatchedPoint& point = out.points.emplace_back(MatchedPoint{.label = key.first, .concurrency = key.second});
  for (const results::MetricEntry& metric : compared_metrics()) {
    const auto before = figure_of(base, metric.metric);
    const auto after = figure_of(next, metric.metric);
    if (!(before > 0) || !after) continue;
    const double percent = 100 * (*after - *before) / *before;
    const bool regressed = threshold && (metric.better == results::Better::more ? -percent : percent) > *threshold;
    point.changes.push_back({std::string(metric.name), *before, *after, percent, regressed});
    if (regressed) out.failures.push_back(fmt::format("{}: {} {:+.1f}%", name_of_point(key), metric.heading, percent));
  }
}

std::string state_of(const Side& side, const PointKey& key) {
  const auto found = side.find(key);
  if (found == side.end()) return "absent";
  return found->second.row->valid ? "valid" : fmt::format("invalid ({})", join(found->second.row->reasons, ", "));
}

std::string table_of_changes(const std::vector<MatchedPoint>& points) {
  Words heading = {"workload", "concurrency"};
  std::vector<Words> rows;
  for (const MatchedPoint& point : points) rows.push_back({point.label, std::to_string(point.concurrency)});
  for (const results::MetricEntry& metric : compared_metrics()) {
    Words cells;
    for (const MatchedPoint& point : points) {
      const auto change = std::ranges::find(point.changes, metric.name, &Change::metric);
      cells.push_back(change == point.changes.end() ? "-"
                                                    : fmt::format("{:.{}f} ({:+.1f}%)", change->next,
                                                                  change->next < 100 ? 2 : 0, change->percent));
    }
    if (std::ranges::count(cells, "-") == std::ssize(cells)) continue;
    heading.emplace_back(metric.heading);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(cells[i]);
  }
  return format_table(heading, rows);
}

std::string section_of(std::string_view title, const Words& lines) {
  std::string text = lines.empty() ? "" : fmt::format("\n{}:\n", title);
  for (const std::string& line : lines) text += fmt::format("  {}\n", printable(line));
  return text;
}

}  // namespace

Comparison compare(const std::vector<ReportedJob>& base, const std::vector<ReportedJob>& next,
                   std::optional<double> threshold_percent) {
  const bool by_recipe = !is_one_recipe(base) || !is_one_recipe(next);
  const Side before = side_of(base, by_recipe);
  const Side after = side_of(next, by_recipe);
  Side either = before;
  either.insert(after.begin(), after.end());

  Comparison comparison;
  std::set<std::pair<const ReportedJob*, const ReportedJob*>> compared_jobs;
  for (const auto& [key, measured] : either) {
    const std::string was = state_of(before, key);
    const std::string is = state_of(after, key);
    if (was != "valid" || is != "valid") {
      (was == "valid" ? comparison.lost : comparison.unmatched)
          .push_back(fmt::format("{}: was {}, is {}", name_of_point(key), was, is));
      continue;
    }
    const Measured& match = after.at(key);
    add_match(key, *measured.row, *match.row, threshold_percent, comparison);
    add_warnings(key, measured, match, comparison.warnings);
    if (!compared_jobs.emplace(measured.job, match.job).second) continue;
    for (Difference& difference : differences_between(*measured.job, *match.job))
      add_once(comparison.differences, std::move(difference));
  }
  if (threshold_percent) append(comparison.failures, comparison.lost);
  return comparison;
}

Json to_json(const Comparison& comparison) {
  Json::Array points;
  for (const MatchedPoint& point : comparison.points) {
    Json::Object changes;
    for (const Change& change : point.changes) {
      changes[change.metric] = Json::Object{
          {"base", change.base}, {"new", change.next}, {"percent", change.percent}, {"regressed", change.regressed}};
    }
    points.emplace_back(
        Json::Object{{"workload", point.label}, {"concurrency", point.concurrency}, {"changes", changes}});
  }
  Json::Array differences;
  for (const Difference& difference : comparison.differences) {
    differences.emplace_back(
        Json::Object{{"what", difference.what}, {"base", difference.base}, {"new", difference.next}});
  }
  return Json::Object{
      {"points", points},           {"lost", comparison.lost},         {"unmatched", comparison.unmatched},
      {"differences", differences}, {"warnings", comparison.warnings}, {"failures", comparison.failures}};
}

std::string describe(const Comparison& comparison) {
  const auto shown = [](const std::optional<std::string>& value) {
    return !value ? "(absent)" : value->empty() ? "(set)" : *value;
  };
  Words differences;
  for (const Difference& difference : comparison.differences) {
    differences.push_back(fmt::format("{}: {} -> {}", difference.what, shown(difference.base), shown(difference.next)));
  }
  Words left_out = comparison.lost;
  append(left_out, comparison.unmatched);
  return (comparison.points.empty()
              ? ""
              : "The new figures, and how they changed:\n" + table_of_changes(comparison.points)) +
         section_of("Not compared", left_out) + section_of("What differs", differences) +
         section_of("Warnings", comparison.warnings) + section_of("Failures", comparison.failures);
}

}  // namespace srtctl::report
