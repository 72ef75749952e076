#pragma once

#include <map>

#include "srtctl/report/job.hpp"

namespace srtctl::report {

/// Named facts about how a job was set up, and what it ran on.
using Facts = std::map<std::string, std::string>;

/// Returns the facts that the user chose. It leaves out what only follows from the allocation and the topology: node
/// names, addresses, ports and the job's id.
Facts chosen_facts_of(const ReportedJob& job);

struct Difference {
  std::string what;  // "decode --mem-fraction-static", "node GPU driver".
  std::optional<std::string> base;
  std::optional<std::string> next;

  bool operator==(const Difference&) const = default;
};

/// What differs between the plans and nodes of two jobs, apart from their ids, folders and hosts.
std::vector<Difference> differences_between(const ReportedJob& base, const ReportedJob& next);

}  // namespace srtctl::report
