#include "srtctl/plan/benchmark.hpp"

#include <map>

namespace srtctl::plan {

Client client_of(std::string_view type) {
  if (type == kNativeType) return Client::native;
  if (is_one_of(type, {"custom", "manual"})) return Client::command;
  if (is_one_of(type, {"mooncake-router", "trace-replay"})) return Client::aiperf;
  return is_one_of(type, {"eval", "lm-eval", "gsm8k", "mmlu", "gpqa", "longbenchv2"}) ? Client::eval : Client::tool;
}

int Benchmark::highest_concurrency() const {
  if (search) return search->high;
  return concurrencies.empty() ? 0 : std::ranges::max(concurrencies);
}

std::vector<int> repeated(const std::vector<int>& concurrencies, int times) {
  std::vector<int> all;
  for (int pass = 0; pass < times; ++pass) append(all, concurrencies);
  return all;
}

std::vector<record::PointId> Benchmark::points() const {
  std::map<int, int> times_seen;
  return mapped(concurrencies, [&](int level) { return record::PointId{name, level, ++times_seen[level]}; });
}

}  // namespace srtctl::plan
