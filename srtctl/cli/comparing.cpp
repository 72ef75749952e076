#include "srtctl/cli/comparing.hpp"

namespace srtctl::cli {

Result<std::optional<double>> read_fail_on(const Arguments& arguments) {
  if (!arguments.has("--fail-on")) return std::nullopt;
  const std::string text = arguments.text("--fail-on");
  // The `%` is required, because a bare 0.03 could mean 3 % or 0.03 %.
  const auto percent = text.ends_with('%') ? parse_number(trim(text.substr(0, text.size() - 1))) : std::nullopt;
  if (!(percent >= 0)) return fail("--fail-on takes a percentage such as 3%, not `{}`", text).as_usage();
  return percent;
}

Result<int> print_comparison(const Arguments& arguments, const report::Comparison& comparison) {
  print_outcome(arguments, report::to_json(comparison), report::describe(comparison));
  if (comparison.points.empty()) return fail("the two sides have no valid point in common");
  return comparison.failures.empty() ? kSuccess : kFailure;
}

}  // namespace srtctl::cli
