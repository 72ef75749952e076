#include "srtctl/results/bare.hpp"

#include "srtctl/record/window.hpp"
#include "srtctl/results/result_file.hpp"

namespace srtctl::results {
namespace {

/// The number after `label` in a name such as `sa-bench_isl_1024_osl_8192`.
std::optional<int> number_in_name(const std::string& name, std::string_view label) {
  const auto parts = split(name, '_');
  const auto at = std::ranges::find(parts, label);
  const auto number = parts.end() - at > 1 ? parse_integer(at[1]) : std::nullopt;
  return number > 0 && std::in_range<int>(*number) ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

Path root_of_results(const Path& folder) { return is_folder(folder / "logs") ? folder / "logs" : folder; }

std::vector<Path> result_files_in(const Path& folder) {
  std::vector<Path> files;
  for (const Path& results : list_folder(folder)) {
    if (!results.filename().native().starts_with("sa-bench_")) continue;
    std::ranges::copy_if(list_folder(results), std::back_inserter(files), [](const Path& file) {
      return file.filename().native().starts_with("results_concurrency_") && file.extension() == ".json";
    });
  }
  return files;
}

Result<Point> read_bare_result(const Path& file, int repeat) {
  const Json result = TRY(read_result_summary(file));
  const auto concurrency = result["max_concurrency"].number();
  if (!(concurrency >= 1 && concurrency <= 1e9)) return fail("{}: `max_concurrency` must be a number above 0", file);
  Point point = point_of({.concurrency = static_cast<int>(*concurrency), .repeat = repeat}, file, result);
  point.working_gpus = number_in_name(file.stem(), "gpus");
  point.isl = number_in_name(file.parent_path().filename(), "isl");
  point.osl = number_in_name(file.parent_path().filename(), "osl");
  return point;
}

}  // namespace

bool has_bare_results(const Path& folder) { return !result_files_in(root_of_results(folder)).empty(); }

Result<std::vector<Point>> read_bare_results(const Path& folder) {
  const Path root = root_of_results(folder);
  std::vector<Point> points;
  for (int repeat = 1; is_folder(root / record::folder_of_repeat(repeat)); ++repeat) {
    for (const Path& file : result_files_in(root / record::folder_of_repeat(repeat))) {
      points.push_back(TRY(read_bare_result(file, repeat)));
    }
  }
  return points;
}

}  // namespace srtctl::results
