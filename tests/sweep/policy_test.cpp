// What a sweep decides, as tables. None of this needs Slurm.

#include "srtctl/sweep/exclusions.hpp"
#include "srtctl/sweep/feasibility.hpp"
#include "srtctl/sweep/lanes.hpp"
#include "tests/support/harness.hpp"

namespace srtctl::test {
namespace {

/// Builds a sweep from one word for each job, in the order in which they ran, as `ITEM:OUTCOME[@NODE]`. `resume`
/// opens a new round.
sweep::Progress sweep_after(std::string_view story, sweep::Policy policy = {.retries = 2}) {
  using enum record::Retry;
  const OrderedMap<std::pair<record::Fault, record::Retry>> faults{
      {"gpu", {record::Fault::gpu_fault, elsewhere}},    {"transfer", {record::Fault::kv_transfer, elsewhere}},
      {"neighbour", {record::Fault::port_taken, as_is}}, {"flag", {record::Fault::bad_engine_flag, never}},
      {"disk", {record::Fault::disk_full, as_is}},       {"cancelled", {record::Fault::cancelled, never}}};
  sweep::Progress progress{{.policy = policy}};
  for (const char* name : {"a", "b", "c", "d", "e"})
    progress.items.push_back({.id = name, .name = name, .nodes = 1, .wanted = {{}}});
  int number = 0;
  for (const std::string_view word : split_blanks(story)) {
    if (word == "resume" && ++progress.round > 0) continue;
    const auto parts = split(word.substr(2), '@');
    const std::string node(parts.size() > 1 ? parts[1] : "n0");
    sweep::JobView job{.id = std::to_string(++number), .active = is_one_of(parts[0], {"waits", "runs", "held"})};
    if (job.active) {
      job.queued = {job.id, parts[0] == "runs" ? "RUNNING" : "PENDING"};
    } else {
      job.verdict = {.status = record::Status::completed,
                     .started_at = 10.0 * number,
                     .ended_at = 10.0 * number + 5,
                     .nodes = {node}};
    }
    if (const auto* fault = faults.find(parts[0])) {
      job.verdict->status = parts[0] == "cancelled" ? record::Status::cancelled : record::Status::failed;
      job.verdict->cause = {.node = node, .kind = fault->first, .retry = fault->second};
    }
    const auto index = static_cast<std::size_t>(word[0] - 'a');
    progress.items[index].attempts.push_back(
        {job.id, progress.round, node.back() - '0', number, parts[0] != "held", "", "", job});
  }
  return progress;
}

const std::vector<launch::Partition> kPartitions{
    {"batch", true, "infinite", std::nullopt, {"n1", "n2", "n3", "n4"}, {"n4"}},
    {"short", false, "30:00", 1, {"n1", "n2"}}};

}  // namespace

TEST(SweepPolicy, AnItemGetsAnotherJobOnlyIfThatCanHelp) {
  const std::pair<std::string_view, bool> cases[] = {{"", true},
                                                     {"a:waits", false},
                                                     {"a:done", false},
                                                     {"a:gpu", true},
                                                     {"a:flag", false},
                                                     {"a:cancelled", false},
                                                     {"a:gpu a:gpu a:gpu", false},
                                                     {"a:gpu a:gpu a:gpu resume", true},
                                                     {"a:done resume", false},
                                                     {"a:cancelled resume", true}};
  for (const auto& [story, wanted] : cases) {
    const sweep::Progress progress = sweep_after(story);
    EXPECT_EQ(progress.wants_job(progress.items[0]), wanted) << story;
  }
}

TEST(SweepPolicy, ANodeIsSuspectedOnlyOnEvidenceAgainstIt) {
  const std::pair<std::string_view, Words> cases[] = {{"a:gpu@n1", {"n1"}},
                                                      {"a:gpu@n1 b:gpu@n2 c:gpu@n2", {"n2", "n1"}},
                                                      {"a:flag@n1 b:neighbour@n1 c:disk@n1", {}},
                                                      {"a:gpu@n1 resume", {}},
                                                      {"a:gpu@n1 b:done@n1", {}},
                                                      {"b:done@n1 a:gpu@n1", {"n1"}},
                                                      {"a:gpu@n1 a:gpu@n2", {"n1", "n2"}},
                                                      {"a:gpu@n1 a:gpu@n2 a:gpu@n3 b:gpu@n3", {"n3"}},
                                                      {"a:transfer@n1", {}},
                                                      {"a:transfer@n1 b:transfer@n1", {"n1"}}};
  for (const auto& [story, suspects] : cases) EXPECT_EQ(suspect_nodes(sweep_after(story)), suspects) << story;
}

TEST(SweepPolicy, NoJobIsLeftFewerNodesThanItNeeds) {
  const std::pair<sweep::Item, Words> cases[] = {{{.nodes = 1}, {"n1", "n2"}},
                                                 {{.nodes = 2}, {"n1"}},
                                                 {{.nodes = 3}, {}},
                                                 {{.nodes = 1, .partition = "short"}, {"n1", "n3"}},
                                                 {{.nodes = 1, .partition = "short,batch"}, {"n1", "n2"}},
                                                 {{.nodes = 1, .own_exclusions = "n[2-3]"}, {"n2", "n3"}},
                                                 {{.nodes = 1, .required_nodes = "n1"}, {"n2", "n3"}}};
  for (const auto& [item, excluded] : cases)
    EXPECT_EQ(nodes_to_exclude(item, {"n1", "n2", "n3"}, kPartitions), excluded);
}

TEST(SweepPolicy, ItStopsForFailuresThatExcludingCannotMend) {
  const std::tuple<std::string_view, Words, bool> cases[] = {{"a:flag b:flag c:flag", {}, true},
                                                             {"a:flag b:flag d:done c:flag", {}, false},
                                                             {"a:flag b:gpu c:flag", {}, false},
                                                             {"a:flag b:flag resume c:flag", {}, false},
                                                             {"a:cancelled b:cancelled c:cancelled", {}, false},
                                                             {"a:gpu@n1 b:gpu@n1 c:gpu@n1", {"n1"}, false},
                                                             {"a:gpu@n1 b:gpu@n1 c:gpu@n1", {}, true}};
  for (const auto& [story, excluded, stops] : cases) {
    sweep::Progress progress = sweep_after(story);
    progress.excluded_nodes = excluded;
    EXPECT_EQ(!reason_to_halt(progress).empty(), stops) << story;
  }
}

TEST(SweepPolicy, ACanaryStopsTheSweepOnceItHasNoTryLeft) {
  const std::pair<std::string_view, bool> cases[] = {
      {"a:waits", false}, {"a:gpu", false}, {"a:flag", true}, {"a:cancelled", true}};
  for (const auto& [story, stops] : cases) {
    sweep::Progress progress = sweep_after(story);
    progress.canary = "a";
    EXPECT_EQ(!reason_to_halt(progress).empty(), stops) << story;
  }
}

TEST(SweepPolicy, AFullDiskHoldsItForOneRound) {
  EXPECT_TRUE(has_met_a_full_disk(sweep_after("a:disk")));
  EXPECT_FALSE(has_met_a_full_disk(sweep_after("a:disk resume")));
  sweep::Progress progress = sweep_after("a:disk b:waits");
  EXPECT_FALSE(progress.is_over());
  progress.held = "full";
  EXPECT_TRUE(progress.is_over() && !progress.succeeded());
}

TEST(SweepPolicy, UnderACapAJobWaitsForAllBeforeItInItsLane) {
  const std::tuple<std::string_view, int, Words> cases[] = {{"a:runs b:waits c:waits", 0, {}},
                                                            {"a:runs b:waits c:waits", 1, {"1", "2", "3"}},
                                                            {"a:runs b:cancelled c:waits d:held", 1, {"1", "3"}},
                                                            {"a:runs@0 b:runs@1 c:waits@0", 2, {"2"}},
                                                            {"a:runs@0 b:done@1", 2, {}}};
  for (const auto& [story, cap, after] : cases) {
    sweep::Progress progress = sweep_after(story, {.max_in_flight = cap});
    EXPECT_EQ(sweep::Lanes(progress).next_place().value().after, after) << story;
  }

  sweep::Progress uneven = sweep_after("a:runs@0 b:done@1 c:waits@0 d:waits@0", {.max_in_flight = 2});
  sweep::Lanes lanes(uneven);
  EXPECT_THAT(lanes.rebalance(), ElementsAre(Field(&sweep::Lanes::Move::item, &uneven.items[3])));
  std::size_t room = 0;
  for (; lanes.next_place(); ++room) lanes.occupy(*lanes.next_place(), "9");
  EXPECT_EQ(room, 2 * sweep::Lanes::kLongest - 3);
}

TEST(SweepPolicy, AWaitingJobIsGivenUpOnlyIfItCanNeverStart) {
  const std::tuple<std::string, int, std::string_view, bool> cases[] = {{"short", 1, "Resources", false},
                                                                        {"short", 1, "PartitionTimeLimit", true},
                                                                        {"short,batch", 1, "PartitionTimeLimit", false},
                                                                        {"short,batch", 3, "PartitionConfig", false},
                                                                        {"short,batch", 5, "PartitionConfig", true},
                                                                        {"batch", 4, "PartitionNodeLimit", false},
                                                                        {"short", 2, "PartitionNodeLimit", true},
                                                                        {"", 1, "BadConstraints", true},
                                                                        {"", 1, "QOSMaxWallDurationPerJobLimit", true},
                                                                        {"", 1, "AssocMaxNodePerJobLimit", true},
                                                                        {"", 1, "QOSMaxJobsPerUserLimit", false},
                                                                        {"", 1, "AssocGrpGRES", false}};
  for (const auto& [partition, nodes, reason, never] : cases) {
    const sweep::Item item{.nodes = nodes, .time_limit_s = Seconds(3600), .partition = partition};
    EXPECT_EQ(!why_it_never_starts(item, reason, kPartitions).empty(), never) << partition << " " << reason;
  }
}

TEST(SweepPolicy, ARefusalMeansAFullQueueOnlyIfTheJobIsNotAtFault) {
  using enum launch::Refusal::Kind;
  const sweep::Item small{.nodes = 1, .time_limit_s = Seconds(60)};
  const sweep::Item large{.nodes = 8, .time_limit_s = Seconds(60)};
  const sweep::Item slow{.nodes = 1, .time_limit_s = Seconds(6000)};
  const std::tuple<launch::Refusal::Kind, const sweep::Item*, std::vector<const sweep::Item*>, bool> cases[] = {
      {queue_full, &large, {&small}, true}, {queue_full, &small, {}, false},  {policy, &small, {&large}, true},
      {policy, &large, {&small}, false},    {policy, &slow, {&large}, false}, {of_the_job, &small, {&large}, false}};
  for (const auto& [kind, item, queued, comes] : cases) EXPECT_EQ(room_will_come({kind}, *item, queued), comes);
}

}  // namespace srtctl::test
