#include "srtctl/sim/faults.hpp"

namespace srtctl::sim {
namespace {

std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
}

Result<> read_moment(std::string_view text, Fault& fault) {
  if (text.empty() || text == "load") return {};
  fault.moment = text == "serving" ? Moment::serving : Moment::request;
  fault.request = parse_integer(text).value_or(0);
  if (fault.moment == Moment::serving || fault.request > 0) return {};
  return fail("`{}` is not `load`, `serving` or the number of a request", text);
}

Result<Fault> parse_fault(std::string_view text) {
  const auto [where, what] = cut_at(text, ':');
  const auto [target, node] = cut_at(where, '@');
  Fault fault{.target = std::string(target), .node = std::string(node)};
  if (what.starts_with("say=")) {
    fault.kind = FaultKind::say;
    fault.line = what.substr(4);
    return fault;
  }
  const auto [setting, when] = cut_at(what, '@');
  const auto [name, value] = cut_at(setting, '=');
  const auto kind = enum_named<FaultKind>(replace_all(name, "-", "_"));
  if (!kind) return fail("there is no fault `{}`", name);
  fault.kind = *kind;
  const auto number = value.empty() ? (kind == FaultKind::throttle ? 0.0 : 1.0) : parse_number(value);
  if (!(number >= 0 && number <= 1e6)) return fail("`{}` is not a number from 0 to a million", value);
  fault.value = *number;
  TRY(read_moment(when, fault));
  return fault;
}

}  // namespace

bool Fault::hits(const plan::Step& step, std::string_view on_node) const {
  return is_one_of(target, {"*", step.name, step.role, name_of(step.kind)}) && (node.empty() || node == on_node);
}

Result<std::vector<Fault>> parse_faults(std::string_view text, const plan::Plan& plan) {
  std::vector<Fault> faults;
  for (const std::string_view item : split(text, ',')) {
    if (trim(item).empty()) continue;
    auto fault = parse_fault(trim(item));
    if (!fault) {
      return fail("{}: in `{}`, {}", kFaultVariable, item, fault.error().message)
          .help(
              "write TARGET[@NODE]:FAULT[=VALUE][@WHEN], with exit, exit-once, crash, say, hang, stall, error, load, "
              "slow, throttle or ignore-term");
    }
    // Any node name is accepted, because a retry may run without the node that is named.
    if (std::ranges::none_of(plan.steps, [&](const plan::Step& step) { return fault->hits(step, fault->node); })) {
      return fail("{}: no step has the name, role or kind `{}`", kFaultVariable, fault->target);
    }
    faults.push_back(*std::move(fault));
  }
  return faults;
}

}  // namespace srtctl::sim
