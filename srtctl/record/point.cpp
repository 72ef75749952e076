#include "srtctl/record/point.hpp"

#include <map>

#include "srtctl/base/statistics.hpp"
#include "srtctl/base/terminal.hpp"

#include <fmt/format.h>

namespace srtctl::record {

std::string PointId::describe() const {
  return fmt::format("{}concurrency {}{}", benchmark == kSoleBenchmark ? "" : printable(benchmark) + ", ", concurrency,
                     repeat > 1 ? fmt::format(", repeat {}", repeat) : "");
}

std::string PointId::cell() const {
  return fmt::format("{}{}{}", benchmark == kSoleBenchmark ? "" : printable(benchmark) + " ", concurrency,
                     repeat > 1 ? fmt::format(" #{}", repeat) : "");
}

std::string table_of_repeats(const std::vector<Point>& points) {
  std::map<PointId, std::vector<const Point*>> groups;
  for (const Point& point : points) {
    if (point.valid) groups[{point.benchmark, point.concurrency}].push_back(&point);
  }
  std::vector<Words> rows;
  for (const auto& [id, group] : groups) {
    if (group.size() < 2) continue;
    Words& row = rows.emplace_back(Words{id.cell(), std::to_string(group.size())});
    for (const auto& [figure, places] : {std::pair{&Point::output_tokens_per_second, 1},
                                         {&Point::median_ttft_ms, 1},
                                         {&Point::median_tpot_ms, 2},
                                         {&Point::joules_per_output_token, 3}}) {
      std::vector<double> values;
      for (const Point* point : group) {
        if (const auto value = point->*figure) values.push_back(*value);
      }
      row.push_back(sample_of(values).cell(places));
    }
  }
  if (rows.empty()) return "";
  return "\nThe means of the repeats, with their 95 % intervals:\n" +
         format_table({"concurrency", "runs", "output tok/s", "TTFT ms", "TPOT ms", "J/token"}, rows);
}

}  // namespace srtctl::record
