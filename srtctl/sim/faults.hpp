#pragma once

#include <string>
#include <vector>

#include "srtctl/plan/plan.hpp"

namespace srtctl::sim {

/// This variable lists the faults to rehearse, separated by commas: `TARGET[@NODE]:FAULT[=VALUE][@WHEN]`.
constexpr const char* kFaultVariable = "SRTCTL_SIM";

BOOST_DEFINE_ENUM_CLASS(FaultKind, exit, exit_once, crash, say, hang, stall, error, load, slow, throttle, ignore_term)

/// `load`: before the step is ready. `serving`: once the job has passed its health gate.
enum class Moment { load, serving, request };

struct Fault {
  std::string target;  // A step's name, role or kind, or `*`.
  std::string node;    // If empty, the fault strikes each of the step's nodes.
  FaultKind kind = FaultKind::exit;
  double value = 0;
  std::string line;  // For `say`.
  Moment moment = Moment::load;
  std::int64_t request = 0;  // The number of the request at which the fault strikes, from 1.

  bool hits(const plan::Step& step, std::string_view on_node) const;
};

/// Fails on bad syntax, and on a target that the plan does not have.
Result<std::vector<Fault>> parse_faults(std::string_view text, const plan::Plan& plan);

}  // namespace srtctl::sim
