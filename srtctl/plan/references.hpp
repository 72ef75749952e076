#pragma once

// What is not known until Slurm has allocated a job stands in a plan's texts as a reference. The brackets are ones that
// no recipe uses, so a user's own braces and dollars stay text.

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

/// One text with its references replaced. Those to hosts that are not given stay.
std::string resolve_text(std::string_view text, std::string_view job_id, const std::vector<Host>& hosts = {});

}  // namespace srtctl::plan
