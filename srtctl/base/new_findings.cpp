#include "srtctl/base/new_findings.hpp"

#include <map>

namespace srtctl {

Diagnostics new_findings(const Diagnostics& before, const Diagnostics& after) {
  const auto identity = [](const Diagnostic& finding) { return finding.name + "\n" + finding.message; };
  std::map<std::string, int> unmatched;
  for (const Diagnostic& finding : before.items()) ++unmatched[identity(finding)];
  Diagnostics added;
  for (const Diagnostic& finding : after.items()) {
    if (--unmatched[identity(finding)] < 0) added.add(finding);
  }
  return added;
}

}  // namespace srtctl
