#include "srtctl/bench/points.hpp"

#include "srtctl/bench/settings.hpp"
#include "srtctl/power/package/layout.hpp"
#include "srtctl/record/result.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::bench {
namespace {

record::Point point_in_file(const record::JobDirectory& job, const Path& result, int concurrency) {
  const auto summary = record::read_result_summary(job.logs() / result);
  record::Point point = summary ? record::point_of(*summary)
                                : record::Point{.reasons = {"result_unreadable"}, .notes = {summary.error().message}};
  point.concurrency = concurrency;
  point.result = result;
  return point;
}

std::vector<record::Point> native_points(const Settings& settings, const record::JobDirectory& job) {
  std::vector<record::Point> points;
  for (const int concurrency : settings.concurrencies) {
    if (std::ranges::count(points, concurrency, &record::Point::concurrency) > 0) continue;
    const Path result = result_path(settings, concurrency);
    points.push_back(path_exists(job.logs() / result) ? point_in_file(job, result, concurrency)
                                                      : unmeasured_point(concurrency));
  }
  return points;
}

record::Point point_of_window(const record::Window& window, const record::JobDirectory& job) {
  const Path result = Path(window.result_path).lexically_normal();
  const bool has_result =
      result.is_relative() && !result.native().starts_with("..") && path_exists(job.logs() / result);
  record::Point point =
      has_result ? point_in_file(job, result, window.concurrency) : record::Point{.concurrency = window.concurrency};
  if (window.status != record::WindowStatus::completed) {
    point.reasons.emplace_back(window.status == record::WindowStatus::failed ? "failed" : "interrupted");
    if (window.reason) point.notes.push_back(*window.reason);
  } else if (!has_result) {
    point.reasons.emplace_back("result_missing");
  }
  point.valid = point.reasons.empty();
  return point;
}

std::vector<record::Point> marked_points(const plan::Plan& plan, const record::JobDirectory& job) {
  std::vector<record::Point> points;
  for (const Path& file : list_folder(power::package_of(plan, job).windows())) {
    if (const auto window = record::read_window(file)) points.push_back(point_of_window(*window, job));
  }
  if (points.empty() && !plan.measures_power()) return points;
  for (const int concurrency : plan.workload.concurrencies) {
    if (std::ranges::count(points, concurrency, &record::Point::concurrency) > 0) continue;
    points.push_back(unmeasured_point(concurrency));
  }
  std::ranges::stable_sort(points, {}, &record::Point::concurrency);
  return points;
}

}  // namespace

std::vector<record::Point> read_points(const plan::Plan& plan, const record::JobDirectory& job) {
  if (const plan::Step* step = native_step(plan)) {
    if (const auto settings = settings_from_params(step->params)) return native_points(*settings, job);
  }
  return marked_points(plan, job);
}

record::Point unmeasured_point(int concurrency) { return {.concurrency = concurrency, .reasons = {"not_measured"}}; }

}  // namespace srtctl::bench
