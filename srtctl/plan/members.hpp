#pragma once

// Recipes whose servers are the same can share one job, and so one load of the model. Each is then a **member** of that
// job. Its benchmarks are listed under its id, and whatever is shown of it is cut out of the job's plan and verdict.

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::plan {

struct Member {
  std::string id;  // "2-qwen-8k1k". It has no dot.
  std::string name;
  std::string variant;
  Json swept;
};
BOOST_DESCRIBE_STRUCT(Member, (), (id, name, variant, swept))

/// None for a job of one recipe. They stand in the plan's metadata, which scripts find in `<job id>.json`.
std::vector<Member> members_of(const Plan& plan);
void set_members(Plan& plan, const std::vector<Member>& members);

/// What a member's benchmark is called in the shared job: `ID` for its sole one, else `ID.NAME`.
std::string shared_name(const std::string& member, const std::string& own_name);
/// The other way. Nothing for a benchmark of another member.
std::optional<std::string> own_name(const std::string& member, const std::string& shared_name);

/// The shared plan without the other members. The benchmarks keep their shared names, which say where their files are.
Plan part_for(Plan plan, const Member& member);

/// The verdict that the member would have had in a job of its own. `required` are its own names for the benchmarks
/// that must complete.
record::Verdict verdict_for(record::Verdict verdict, const Member& member, const Words& required);

/// Whether the job went on to measure, and ended before any benchmark of the member had its turn.
bool was_passed_over(const record::Verdict& verdict, const std::string& member);

}  // namespace srtctl::plan
