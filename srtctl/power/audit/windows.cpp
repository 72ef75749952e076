#include "srtctl/power/audit/windows.hpp"

#include <cmath>

#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::power {
namespace {

ArtifactError artifact_error(const std::string& path, std::string_view code, std::string_view text) {
  // No figure was computed from a refused file, so this finding does not spoil the figures.
  return {path, {fmt::format("measurement_window_{}", code), fmt::format("{} {}", printable(path), text), false}};
}

/// Whether `path` is still below `root` once links are followed.
bool stays_below(const Path& root, const Path& path) {
  std::error_code error;
  const Path relative = std::filesystem::relative(absolute_path(path), absolute_path(root), error);
  return !error && !relative.empty() && *relative.begin() != "..";
}

bool is_safe_result_path(const std::string& path, const Path& logs) {
  return !path.empty() && !path.starts_with('/') && !path.starts_with('~') && path.find('\0') == std::string::npos &&
         !has(split(path, '/'), "..") && stays_below(logs, logs / path);
}

bool has_window_shape(const Json& json) {
  return json["schema_version"].number() == 1.0 && json["clock_source"].text() == kClockName &&
         is_one_of(json["status"].text(), {"running", "interrupted", "completed", "failed"}) &&
         json["benchmark_type"].is_string() && json["concurrency"].integer() &&
         finite_number(json["benchmark_start_time_unix"]);
}

bool fits_its_status(const Json& json) {
  const std::string& status = json["status"].text();
  const Json& end = json["benchmark_end_time_unix"];
  const bool times_fit = is_one_of(status, {"completed", "failed"})
                             ? finite_number(end) && finite_number(json["duration"]) > 0.0
                             : end.is_null() && json["duration"].is_null();
  return times_fit &&
         (is_one_of(status, {"running", "completed"}) ? json["reason"].is_null() : !json["reason"].text().empty());
}

/// `benchmark` is empty, or names a listed benchmark. A listed benchmark's result paths start from its own folder.
tl::expected<MarkedWindow, ArtifactError> read_marked_window(const Path& file, const Package& package,
                                                             const std::string& benchmark) {
  const Path folder = benchmark.empty() ? Path() : Path(record::kBenchmarksFolder) / benchmark;
  const Path logs = package.logs / folder;
  const std::string name = file.lexically_relative(package.root);
  const auto refuse = [&](std::string_view code, std::string_view text) {
    return tl::unexpected(artifact_error(name, code, text));
  };
  std::error_code error;
  if (!is_regular_file(symlink_status(file, error))) return refuse("artifact_path_invalid", "is not a plain file");
  const Json json = read_json_file(file).value_or(Json());
  if (!has_window_shape(json)) return refuse("malformed", "is not a window");
  const std::string& result_path = json["result_path"].text();
  if (!is_safe_result_path(result_path, logs) || !record::is_named_after(file, result_path)) {
    return refuse("result_path_invalid", "does not point at a result of its own name below the log folder");
  }
  if (!fits_its_status(json)) return refuse("malformed", "has an end, duration or reason that does not fit its status");
  return MarkedWindow{
      .file = name,
      .key = {json["benchmark_type"].text(), *json["concurrency"].integer(), benchmark},
      .result_path = folder / result_path,
      .status = json["status"].text(),
      .reason = json["reason"].text(),
      .span = {*json["benchmark_start_time_unix"].number(), json["benchmark_end_time_unix"].number().value_or(0)},
      .duration = json["duration"].number().value_or(0)};
}

/// Every file that claims to be a window: first the package's own, then those in each benchmark's folder.
std::vector<tl::expected<MarkedWindow, ArtifactError>> read_all_windows(const Package& package) {
  std::vector<tl::expected<MarkedWindow, ArtifactError>> all;
  for (const Path& file : list_folder(package.windows())) all.push_back(read_marked_window(file, package, ""));
  const Path below_logs = package.windows().lexically_relative(package.logs);
  if (below_logs.empty() || *below_logs.begin() == "..") return all;
  for (const Path& benchmark : list_folder(package.logs / record::kBenchmarksFolder)) {
    for (const Path& file : list_folder(benchmark / below_logs)) {
      all.push_back(read_marked_window(file, package, benchmark.filename()));
    }
  }
  return all;
}

/// Numbers the windows that share a key in the order in which they began.
std::vector<MarkedWindow> with_repeats_numbered(const std::vector<tl::expected<MarkedWindow, ArtifactError>>& read) {
  std::vector<MarkedWindow> windows;
  for (const auto& window : read) {
    if (window) windows.push_back(*window);
  }
  std::ranges::stable_sort(windows, {}, [](const MarkedWindow& window) { return window.span.start; });
  std::map<WindowKey, int> times_marked;
  for (MarkedWindow& window : windows) window.key.repeat = ++times_marked[window.key];
  return windows;
}

}  // namespace

std::vector<MarkedWindow> marked_windows(const Package& package) {
  return with_repeats_numbered(read_all_windows(package));
}

WindowScan scan_windows(const Package& package, const std::vector<WindowKey>& expected) {
  WindowScan scan;
  if (path_exists(package.windows()) && !stays_below(package.root, package.windows())) {
    return {.errors = {artifact_error("windows", "artifact_path_invalid", "leads outside the package")}};
  }
  auto all = read_all_windows(package);
  const std::vector<MarkedWindow> numbered = with_repeats_numbered(all);
  for (auto& window : all) {
    if (!window) {
      scan.errors.push_back(window.error());
      continue;
    }
    // A second window with the same key is a repeat if the manifest expects that repeat. Otherwise the format calls it
    // a duplicate.
    const WindowKey& as_repeat = std::ranges::find(numbered, window->file, &MarkedWindow::file)->key;
    if (has(expected, as_repeat)) window->key = as_repeat;
    if (const auto [first, is_new] = scan.windows.emplace(window->key, *window); !is_new) {
      const std::string text = fmt::format("is one of several windows for concurrency {}", window->key.concurrency);
      scan.errors.push_back(artifact_error(first->second.file, "duplicate", text));
      scan.errors.push_back(artifact_error(window->file, "duplicate", text));
      scan.duplicated.push_back(window->key);
    }
  }
  for (const WindowKey& key : scan.duplicated) scan.windows.erase(key);
  for (const auto& [key, window] : scan.windows) {
    if (has(expected, key)) continue;
    scan.errors.push_back(artifact_error(window.file, "unexpected",
                                         fmt::format("marks `{}` at concurrency {}, which the job was not to measure",
                                                     printable(key.benchmark_type), key.concurrency)));
  }
  return scan;
}

bool durations_disagree(double reference, double other) {
  return std::abs(reference - other) > std::max(0.5, 0.01 * reference);
}

}  // namespace srtctl::power
