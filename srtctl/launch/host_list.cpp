#include "srtctl/launch/host_list.hpp"

namespace srtctl::launch {
namespace {

constexpr std::int64_t kMostHosts = 100'000;
constexpr std::size_t kLongestHostName = 255;

Failure too_many_hosts() { return fail("a host list may name at most {} hosts", kMostHosts); }

/// Expands `08-10,3` to 08, 09, 10 and 3.
Result<Words> expand_ranges(std::string_view ranges) {
  Words numbers;
  for (const std::string_view range : split(ranges, ',')) {
    const auto ends = split(range, '-');
    const auto first = parse_integer(ends.front());
    const auto last = parse_integer(ends.back());
    if (ends.size() > 2 || !first || !last || *first > *last || range.size() > kLongestHostName) {
      return fail("`{}` is not a range of hosts", printable(range));
    }
    if (*last - *first >= kMostHosts - std::ssize(numbers)) return too_many_hosts();
    for (std::int64_t step = 0; step <= *last - *first; ++step) {
      numbers.push_back(fmt::format("{:0{}}", *first + step, ends.front().size()));
    }
  }
  return numbers;
}

/// Removes the first pattern from `list`, and returns the names that it stands for.
Result<Words> take_pattern(std::string_view& list) {
  Words names{""};
  while (!list.empty() && list[0] != ',') {
    const bool is_bracket = list[0] == '[';
    const std::size_t end = list.find_first_of(is_bracket ? "]" : "[,");
    if (is_bracket && end == std::string_view::npos) return fail("a `[` in the host list is never closed");
    const Words endings =
        is_bracket ? TRY(expand_ranges(list.substr(1, end - 1))) : Words{std::string(list.substr(0, end))};
    list.remove_prefix(is_bracket ? end + 1 : endings[0].size());
    if (std::ssize(names) * std::ssize(endings) > kMostHosts) return too_many_hosts();
    if (names[0].size() + endings[0].size() > kLongestHostName) return fail("a host name in the list is too long");
    Words longer;
    for (const std::string& name : names) {
      for (const std::string& ending : endings) longer.push_back(name + ending);
    }
    names = std::move(longer);
  }
  return names;
}

}  // namespace

Result<Words> expand_host_list(std::string_view list) {
  Words hosts;
  while (!list.empty()) {
    if (list[0] == ',') {
      list.remove_prefix(1);
      continue;
    }
    append(hosts, TRY(take_pattern(list)));
    if (std::ssize(hosts) > kMostHosts) return too_many_hosts();
  }
  return hosts;
}

}  // namespace srtctl::launch
