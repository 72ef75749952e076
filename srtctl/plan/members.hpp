#pragma once

// Recipes with the same server can share one job, and so one model load. Each recipe is then a member of that job. A
// member's benchmarks are listed under the member's id. To show one member, srtctl cuts its part out of the job's plan
// and verdict.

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

/// Returns no members for a job of one recipe. The members are stored in the plan's metadata, which scripts find in
/// `<job id>.json`.
std::vector<Member> members_of(const Plan& plan);
void set_members(Plan& plan, const std::vector<Member>& members);

/// The name of a member's benchmark in the shared job. It is `ID` for the member's only benchmark, and otherwise
/// `ID.NAME`.
std::string shared_name(const std::string& member, const std::string& own_name);
/// The inverse of shared_name(). Returns nothing if the benchmark belongs to another member.
std::optional<std::string> own_name(const std::string& member, const std::string& shared_name);

/// The shared plan without the other members. The benchmarks keep their shared names, which say where their files are.
Plan part_for(Plan plan, const Member& member);

/// The verdict that the member would have had in a job of its own. `required` lists the benchmarks that must complete,
/// by the member's own names for them.
record::Verdict verdict_for(record::Verdict verdict, const Member& member, const Words& required);

/// Whether the job reached its benchmarks, but ended before any benchmark of `member` had started.
bool was_passed_over(const record::Verdict& verdict, const std::string& member);

}  // namespace srtctl::plan
