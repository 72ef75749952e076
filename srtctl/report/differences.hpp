#pragma once

#include "srtctl/report/job.hpp"

namespace srtctl::report {

struct Difference {
  std::string what;  // "decode --mem-fraction-static", "node GPU driver".
  std::optional<std::string> base;
  std::optional<std::string> next;

  bool operator==(const Difference&) const = default;
};

/// What differs between the plans and nodes of two jobs, apart from their ids, folders and hosts.
std::vector<Difference> differences_between(const ReportedJob& base, const ReportedJob& next);

}  // namespace srtctl::report
