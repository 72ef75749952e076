#include "srtctl/record/faults.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::record {

FaultKind::FaultKind(Fault fault) {
#define SRTCTL_FAULT_NAME(fault, retry, meaning) #fault,
  static constexpr std::string_view kNames[] = {SRTCTL_FOR_EACH_FAULT(SRTCTL_FAULT_NAME)};
  name_ = replace_all(kNames[static_cast<int>(fault)], "_", "-");
}

FaultKind FaultKind::from_text(std::string_view name) {
  FaultKind kind;
  kind.name_ = name;
  return kind;
}

}  // namespace srtctl::record
