#pragma once

#include <string>
#include <vector>

#include "srtctl/base/text.hpp"

namespace srtctl::power {

/// Something wrong with a package.
struct Finding {
  std::string code;  // The format's name for it; empty where it has none.
  std::string text;  // In plain words.
  /// False if the finding only blocks publication, and casts no doubt on the samples inside a window.
  bool spoils_figures = true;
};

using Findings = std::vector<Finding>;

/// Keeps the first finding of each code, so that a million bad rows make one line.
inline void add_first(Findings& findings, Finding finding) {
  if (!find_by(findings, finding.code, &Finding::code)) findings.push_back(std::move(finding));
}

/// Each code once, in the order found.
inline Words codes_of(const Findings& findings) {
  Words codes;
  for (const Finding& finding : findings) {
    if (!finding.code.empty()) add_once(codes, finding.code);
  }
  return codes;
}

}  // namespace srtctl::power
