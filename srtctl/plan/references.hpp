#pragma once

// The job id, node names and addresses are unknown until Slurm has allocated a job, so a plan's texts hold references
// in their place. No recipe uses the brackets of a reference, so a user's own braces and dollar signs stay text.

#include <string>
#include <string_view>
#include <vector>

#include "srtctl/plan/plan.hpp"

namespace srtctl::plan {

constexpr std::string_view kJobIdReference = "⟦job⟧";

/// The job's node at `position`, from 0: `⟦node0⟧` and `⟦ip0⟧`.
Host host_reference(int position);

/// `plan` with every reference replaced. `hosts` holds at least the plan's nodes.
Plan resolve(const Plan& plan, std::string_view job_id, const std::vector<Host>& hosts);

/// Replaces the references in one text. A reference to a host that `hosts` lacks is left as it is.
std::string resolve_text(std::string_view text, std::string_view job_id, const std::vector<Host>& hosts = {});

/// Reads hosts to resolve a plan with, from lines of `name address`.
Result<std::vector<Host>> read_hosts_file(const Path& file);

}  // namespace srtctl::plan
