#include "srtctl/matrix/selection.hpp"

namespace srtctl::matrix {
namespace {

Concurrencies expand_range(std::int64_t start, std::int64_t end, std::int64_t step) {
  Concurrencies values;
  for (std::int64_t value = start; value < end; value = value <= end / step ? value * step : end)
    values.push_back(value);
  values.push_back(end);
  return values;
}

}  // namespace

Concurrencies concurrencies_of(const yaml::Node& item, bool is_fixed, bool is_multinode, const Selection& selection) {
  const std::int64_t least = selection.min_conc.value_or(1);
  const std::int64_t most = selection.max_conc.value_or(INT64_MAX);
  if (is_fixed && (least <= 0 || most <= 0)) return {};

  Concurrencies values;
  for (const yaml::Node& value : item["conc-list"].children) values.push_back(*value.integer());
  if (values.empty()) {
    std::int64_t start = *item["conc-start"].integer();
    std::int64_t end = *item["conc-end"].integer();
    if (is_fixed && !is_multinode) {
      if (end < least) return {};
      start = std::clamp(start, least, most);
      end = std::min(end, most);
    }
    values = expand_range(start, end, selection.step);
  }

  std::erase_if(values, [&](std::int64_t value) {
    return value < least || (!selection.only_concurrencies.empty() && !has(selection.only_concurrencies, value));
  });
  if (values.empty()) return {};
  std::erase_if(values, [&](std::int64_t value) { return value > most; });
  if (values.empty() && is_fixed) return {most};
  return values;
}

}  // namespace srtctl::matrix
