#include "srtctl/report/compare.hpp"

#include <map>
#include <set>

#include "srtctl/base/terminal.hpp"
#include "srtctl/report/front.hpp"

namespace srtctl::report {
namespace {

/// The metrics that have a better and a worse direction.
std::vector<results::MetricEntry> compared_metrics() {
  return filtered(results::metric_table(), [](const auto& entry) { return entry.better != results::Better::neither; });
}

/// One side's measurements of a point.
struct Measured {
  std::vector<Setting> jobs;  // The jobs that measured the point validly.
  Words reasons;              // Why the other measurements are not valid.

  std::vector<double> runs(results::Metric metric, bool by_job) const {
    std::vector<double> values;
    for (const Setting& job : jobs) {
      const std::vector<double> own = job.figures(metric);
      append(values, by_job && !own.empty() ? std::vector{sample_of(own).mean} : own);
    }
    return values;
  }
};

using PointKey = std::pair<std::string, int>;
using Side = std::map<PointKey, Measured>;

bool is_one_recipe(const std::vector<ReportedJob>& jobs) {
  std::set<std::string> names;
  for (const ReportedJob* job : jobs_that_count(jobs)) {
    // A folder of bare results is named after its folder, not after a recipe.
    names.insert(job->plan ? job->full_name() : "");
  }
  return names.size() <= 1;
}

Side side_of(const std::vector<ReportedJob>& jobs, bool by_recipe) {
  Side side;
  for (const ReportedJob* counted : jobs_that_count(jobs)) {
    const ReportedJob& job = *counted;
    const auto measured_as = [&](const results::Point& point) -> Measured& {
      const std::string lengths = point.isl && point.osl ? fmt::format("{}/{}", *point.isl, *point.osl) : "";
      Words label{by_recipe ? job.full_name() : "", point.benchmark == record::kSoleBenchmark ? "" : point.benchmark,
                  lengths};
      std::erase(label, "");
      return side[{join(label, " "), point.concurrency}];
    };
    for (const Setting& setting : settings_measured_by(job)) measured_as(setting.first()).jobs.push_back(setting);
    for (const results::Point& point : job.points) add_distinct(measured_as(point).reasons, point.reasons);
  }
  return side;
}

std::string name_of_point(const PointKey& key) {
  return fmt::format("{}{}concurrency {}", key.first, key.first.empty() ? "" : " at ", key.second);
}

std::string state_of(const Side& side, const PointKey& key) {
  const auto found = side.find(key);
  if (found == side.end()) return "absent";
  return found->second.jobs.empty() ? fmt::format("invalid ({})", join(found->second.reasons, ", ")) : "valid";
}

class Comparer {
 public:
  Comparison comparison;

  void add(const PointKey& key, const Measured& base, const Measured& next) {
    const bool by_job = base.jobs.size() > 1 || next.jobs.size() > 1;
    MatchedPoint& point = comparison.points.emplace_back(MatchedPoint{.label = key.first, .concurrency = key.second});
    for (const results::MetricEntry& metric : compared_metrics()) {
      Change change{metric.metric, base.runs(metric.metric, by_job), next.runs(metric.metric, by_job)};
      if (sample_of(change.base).mean > 0 && !change.next.empty()) point.changes.push_back(std::move(change));
    }
    if (!by_job) {
      warn(base.jobs[0].repeats.size() + next.jobs[0].repeats.size() > 2
               ? "each side is one start of the server, so the intervals leave out the noise between starts, which can "
                 "be larger"
               : "each side has only one run, so the noise is unknown; `srtctl ab` measures it");
    }
    add_differences(base.jobs[0], next.jobs[0]);
    add_remarks("base", key, base);
    add_remarks("new", key, next);
  }

 private:
  void warn(std::string warning) { add_once(comparison.warnings, std::move(warning)); }

  void add_differences(const Setting& base, const Setting& next) {
    const auto differ = [&](std::string_view what, const std::string& before, const std::string& after) {
      if (before != after && !before.empty() && !after.empty())
        warn(fmt::format("the sides used different {}: {}, and {}", what, before, after));
    };
    differ("clients", base.first().client, next.first().client);
    differ("prompt modes", base.first().prompt_mode, next.first().prompt_mode);
    const auto cache_of = [](const Setting& side) {
      return side.job->kernel_cache.empty() ? "cold" : side.job->kernel_cache;
    };
    differ("kernel caches", cache_of(base), cache_of(next));
    differ("models", base.job->model, next.job->model);
    if (!compared_jobs_.emplace(base.job, next.job).second) return;
    for (Difference& difference : differences_between(*base.job, *next.job))
      add_once(comparison.differences, std::move(difference));
  }

  void add_remarks(std::string_view side, const PointKey& key, const Measured& measured) {
    const ReportedJob& first = *measured.jobs[0].job;
    for (const Setting& setting : measured.jobs) {
      const ReportedJob& job = *setting.job;
      if (job.simulated) warn(fmt::format("the {} side is simulated", side));
      for (const results::Point* point : setting.repeats) {
        if (job.was_throttled(*point))
          warn(fmt::format("a GPU of the {} side was throttled: {}", side, name_of_point(key)));
        for (const std::string& note : point->notes)
          add_once(comparison.notes, fmt::format("{} side, job {}, {}: {}", side, job.id, name_of_point(key), note));
      }
      if (&job == &first || !compared_jobs_.emplace(&first, &job).second) continue;
      Words unlike;
      for (const Difference& difference : differences_between(first, job)) {
        if (!difference.what.ends_with(".concurrencies")) unlike.push_back(difference.what);
      }
      if (first.kernel_cache != job.kernel_cache) unlike.emplace_back("the kernel cache");
      if (!unlike.empty())
        warn(fmt::format("jobs {} and {} of the {} side count as runs of one set-up, but differ in {}", first.id,
                         job.id, side, join(unlike, ", ")));
    }
  }

  std::set<std::pair<const ReportedJob*, const ReportedJob*>> compared_jobs_;
};

std::string figure_text(const std::vector<double>& runs) {
  const double mean = sample_of(runs).mean;
  return fmt::format("{:.{}f}", mean, mean < 100 ? 2 : 0);
}

/// The table for a comparison whose noise is unknown, with one row for each point.
std::string table_of_changes(const std::vector<MatchedPoint>& points) {
  Words heading = {"workload", "concurrency"};
  std::vector<Words> rows;
  for (const MatchedPoint& point : points) rows.push_back({point.label, std::to_string(point.concurrency)});
  for (const results::MetricEntry& metric : compared_metrics()) {
    Words cells;
    for (const MatchedPoint& point : points) {
      const Change* change = find_by(point.changes, metric.metric, &Change::metric);
      cells.push_back(change ? fmt::format("{} ({:+.1f}%)", figure_text(change->next), change->percent) : "-");
    }
    if (std::ranges::count(cells, "-") == std::ssize(cells)) continue;
    heading.emplace_back(metric.heading);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i].push_back(cells[i]);
  }
  return "The new figures, and how they changed:\n" + format_table(heading, rows);
}

/// The table for a comparison whose noise is known, with one row for each figure of each point.
std::string table_of_judgements(const std::vector<MatchedPoint>& points) {
  std::vector<Words> rows;
  for (const MatchedPoint& point : points) {
    for (const Change& change : point.changes) {
      std::string judgement = replace_all(name_of(change.judgement), "_", " ");
      if (change.more_runs)
        judgement += fmt::format("; about {} a side would decide", count_of(*change.more_runs, "more run"));
      rows.push_back(
          {point.label, std::to_string(point.concurrency), std::string(entry_of(change.metric).heading),
           fmt::format("{}+{}", change.base.size(), change.next.size()), figure_text(change.base),
           figure_text(change.next), fmt::format("{:+.1f}%", change.percent),
           change.interval ? fmt::format("{:+.1f}% to {:+.1f}%", change.interval->first, change.interval->second) : "-",
           judgement});
    }
  }
  return format_table(
      {"workload", "concurrency", "figure", "runs", "base", "new", "change", "95 % interval", "judgement"}, rows);
}

std::string table_of(const std::vector<MatchedPoint>& points) {
  if (points.empty()) return "";
  const bool knows_noise = std::ranges::any_of(points, [](const MatchedPoint& point) {
    return std::ranges::any_of(point.changes, [](const Change& change) { return change.interval.has_value(); });
  });
  return knows_noise ? table_of_judgements(points) : table_of_changes(points);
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

  Comparer comparer;
  Comparison& comparison = comparer.comparison;
  for (const auto& [key, measured] : either) {
    const std::string was = state_of(before, key);
    const std::string is = state_of(after, key);
    if (was == "valid" && is == "valid") {
      comparer.add(key, measured, after.at(key));
    } else {
      (was == "valid" ? comparison.lost : comparison.unmatched)
          .push_back(fmt::format("{}: was {}, is {}", name_of_point(key), was, is));
    }
  }
  std::vector<Change*> changes;
  for (MatchedPoint& point : comparison.points) {
    for (Change& change : point.changes) changes.push_back(&change);
  }
  for (Change* change : changes) judge_change(*change);
  if (threshold_percent) mark_regressions(changes, *threshold_percent);
  for (const MatchedPoint& point : comparison.points) {
    for (const Change& change : point.changes) {
      const std::string what = fmt::format("{}: {} {:+.1f}%", name_of_point({point.label, point.concurrency}),
                                           entry_of(change.metric).heading, change.percent);
      const bool looks_worse =
          change.interval && threshold_percent && change.as_loss(change.percent) > *threshold_percent;
      if (change.regressed) comparison.failures.push_back(what);
      if (looks_worse && !change.regressed)
        comparison.warnings.push_back(what + " is past the threshold, but these runs cannot tell it from noise");
    }
  }
  if (threshold_percent) append(comparison.failures, comparison.lost);
  return std::move(comparison);
}

Json to_json(const Comparison& comparison) {
  Json::Array points;
  for (const MatchedPoint& point : comparison.points) {
    Json::Object changes;
    for (const Change& change : point.changes) {
      changes[name_of(change.metric)] =
          Json::Object{{"base", sample_of(change.base).mean},
                       {"new", sample_of(change.next).mean},
                       {"percent", change.percent},
                       {"regressed", change.regressed},
                       {"base_runs", change.base.size()},
                       {"new_runs", change.next.size()},
                       {"interval_percent",
                        change.interval ? Json(Json::Array{change.interval->first, change.interval->second}) : Json()},
                       {"judgement", name_of(change.judgement)},
                       {"more_runs", change.more_runs}};
    }
    points.emplace_back(
        Json::Object{{"workload", point.label}, {"concurrency", point.concurrency}, {"changes", changes}});
  }
  const Json differences = mapped(comparison.differences, [](const Difference& difference) {
    return Json::Object{{"what", difference.what}, {"base", difference.base}, {"new", difference.next}};
  });
  return Json::Object{
      {"points", points},           {"lost", comparison.lost},         {"unmatched", comparison.unmatched},
      {"differences", differences}, {"warnings", comparison.warnings}, {"failures", comparison.failures},
      {"notes", comparison.notes}};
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
  return table_of(comparison.points) + section_of("Not compared", left_out) + section_of("What differs", differences) +
         section_of("Notes", comparison.notes) + section_of("Warnings", comparison.warnings) +
         section_of("Failures", comparison.failures);
}

}  // namespace srtctl::report
