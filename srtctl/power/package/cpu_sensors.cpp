#include "srtctl/power/package/cpu_sensors.hpp"

#include <fmt/format.h>

#include "srtctl/base/regex.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::power {

CpuLabel classify_cpu_label(std::string_view label) {
  using Rule = std::pair<CpuDomain, Regex>;
  const auto rule = [](CpuDomain domain, const std::string& words) {
    return Rule{domain, Regex::compile("\\b(?:" + words + ") socket (\\d{1,4})\\b").value()};
  };
  static const Rule kRules[] = {
      rule(CpuDomain::total, "grace power|total(?: input)? power(?: in uw)?"),
      rule(CpuDomain::cpu_rail, "cpu(?: rail)?(?: input)? power(?: in uw)?"),
      rule(CpuDomain::soc, "soc rail(?: input)? power(?: in uw)?|sysio power"),
      rule(CpuDomain::dram, "dram(?: input)? power(?: in uw)?"),
      rule(CpuDomain::module, "module power"),
  };
  const auto pieces = split_blanks(label);
  const std::string words = to_lower(join(Words(pieces.begin(), pieces.end()), " "));
  for (const auto& [domain, pattern] : kRules) {
    if (const auto socket = pattern.first_group_in(words)) return {domain, std::stoi(*socket)};
  }
  return {};
}

}  // namespace srtctl::power
