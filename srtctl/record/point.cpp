#include "srtctl/record/point.hpp"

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

}  // namespace srtctl::record
