#include "srtctl/plan/slo.hpp"

#include <cmath>

namespace srtctl::plan {

Result<Slo> parse_slo(std::string_view text) {
  Slo slo;
  const std::string words = replace_all(replace_all(to_lower(text), ",", " "), ": ", ":");
  for (const std::string_view word : split_blanks(words)) {
    const auto parts = split(word, ':');
    std::optional<double>* limit = parts[0] == "ttft"   ? &slo.ttft
                                   : parts[0] == "tpot" ? &slo.tpot
                                   : parts[0] == "e2el" ? &slo.e2el
                                                        : nullptr;
    const auto milliseconds = parts.size() == 2 ? parse_number(parts[1]) : std::nullopt;
    if (!limit || !(milliseconds > 0) || !std::isfinite(*milliseconds))
      return fail("`{}` is not `ttft:MS`, `tpot:MS` or `e2el:MS` with a number of milliseconds above 0",
                  printable(word));
    if (std::exchange(*limit, milliseconds)) return fail("the limit on `{}` is given twice", parts[0]);
  }
  if (!slo.ttft && !slo.tpot && !slo.e2el) return fail("goodput needs a limit, such as `ttft:500`");
  return slo;
}

Result<Search> parse_search(std::string_view text) {
  constexpr int kHighest = 10'000'000;
  const auto bounds = split(text, '-');
  const auto low = parse_integer(trim(bounds[0]));
  const auto high = bounds.size() == 2 ? parse_integer(trim(bounds[1])) : std::nullopt;
  if (low < 1 || high < low || high > kHighest)
    return fail("`{}` is not a range of concurrencies from low to high, such as 1-1000", printable(text));
  return Search{static_cast<int>(*low), static_cast<int>(*high)};
}

}  // namespace srtctl::plan
