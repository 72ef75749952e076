#include "srtctl/plan/members.hpp"

#include "srtctl/base/json_record.hpp"
#include "srtctl/plan/listing.hpp"

namespace srtctl::plan {
namespace {

constexpr std::string_view kMembersKey = "shared_by";

/// Keeps only the items that belong to `member`, and gives them the member's own names.
template <class Item>
void keep_own(std::vector<Item>& items, std::string Item::* name, const std::string& member) {
  std::erase_if(items, [&](const Item& item) { return !own_name(member, item.*name); });
  for (Item& item : items) item.*name = own_name(member, item.*name).value();
}

}  // namespace

std::vector<Member> members_of(const Plan& plan) {
  return record_from_json<std::vector<Member>>(plan.metadata[kMembersKey]).value_or(std::vector<Member>());
}

void set_members(Plan& plan, const std::vector<Member>& members) {
  plan.metadata.set(kMembersKey, record_to_json(members));
}

std::string shared_name(const std::string& member, const std::string& own_name) {
  return own_name == record::kSoleBenchmark ? member : member + "." + own_name;
}

std::optional<std::string> own_name(const std::string& member, const std::string& shared_name) {
  if (shared_name == member) return std::string(record::kSoleBenchmark);
  return shared_name.starts_with(member + ".") ? std::optional(shared_name.substr(member.size() + 1)) : std::nullopt;
}

Plan part_for(Plan plan, const Member& member) {
  plan.name = member.name;
  plan.variant = member.variant;
  plan.swept = member.swept;
  plan.metadata.edit_members().erase(kMembersKey);
  drop_benchmarks(plan, [&](const Benchmark& benchmark) { return !own_name(member.id, benchmark.name); });
  return plan;
}

bool was_passed_over(const record::Verdict& verdict, const std::string& member) {
  bool another_has_run = false;
  for (const record::BenchmarkOutcome& outcome : verdict.benchmarks) {
    if (outcome.status == record::BenchmarkStatus::not_run) continue;
    if (own_name(member, outcome.name)) return false;
    another_has_run = true;
  }
  return another_has_run && verdict.status != record::Status::cancelled;
}

record::Verdict verdict_for(record::Verdict verdict, const Member& member, const Words& required) {
  const bool had_no_turn = was_passed_over(verdict, member.id);
  const bool knows_benchmarks = !verdict.benchmarks.empty();
  verdict.name = member.name;
  for (const record::BenchmarkOutcome& outcome : verdict.benchmarks) {
    if (!own_name(member.id, outcome.name))
      std::erase_if(verdict.warnings, [&](const std::string& text) { return contains(text, "." + outcome.name); });
  }
  keep_own(verdict.benchmarks, &record::BenchmarkOutcome::name, member.id);
  keep_own(verdict.points, &record::Point::benchmark, member.id);
  if (!knows_benchmarks) return verdict;

  const auto unfinished = std::ranges::find_if(verdict.benchmarks, [&](const record::BenchmarkOutcome& outcome) {
    return has(required, outcome.name) && outcome.status != record::BenchmarkStatus::completed;
  });
  if (unfinished == verdict.benchmarks.end()) {
    verdict.status = record::Status::completed;
    verdict.cause.reset();
  } else if (unfinished->cause) {
    verdict.status = record::Status::failed;
    verdict.cause = unfinished->cause;
  } else if (had_no_turn && verdict.cause) {
    verdict.cause->summary.insert(0, "the shared job ended before this recipe's turn: ");
    if (verdict.cause->retry == record::Retry::never) verdict.cause->retry = record::Retry::as_is;
  }
  return verdict;
}

}  // namespace srtctl::plan
