#include "srtctl/ci/row_diff.hpp"

#include <map>
#include <set>

#include "srtctl/ci/wording.hpp"
#include "srtctl/matrix/table.hpp"

namespace srtctl::ci {
namespace {

/// A curve is a group of rows that differ only in their concurrencies.
struct Curve {
  std::string identity;
  const matrix::Row* row;
  std::set<std::int64_t> points;
  bool is_paired = false;

  Json fields() const {
    Json json = row->fields;
    json.edit_members().erase("conc");
    json.edit_members().erase("exp-name");
    return json;
  }
};

std::vector<Curve> curves_of(const matrix::Rows& rows) {
  std::vector<Curve> curves;
  for (const matrix::Row& row : rows) {
    const std::string identity = row.curve();
    const auto known = std::ranges::find(curves, identity, &Curve::identity);
    Curve& curve = known == curves.end() ? curves.emplace_back(Curve{identity, &row}) : *known;
    for (const std::int64_t value : row.concurrencies()) curve.points.insert(value);
  }
  return curves;
}

void describe_points(const Curve& curve, const Curve* other, std::string_view verb, Words& lines) {
  matrix::Concurrencies own(curve.points.begin(), curve.points.end());
  std::erase_if(own, [&](std::int64_t value) { return other && other->points.contains(value); });
  if (own.empty()) return;
  lines.push_back(fmt::format("{} {}: {} concurrency {}", curve.row->workload(), describe_topology(*curve.row), verb,
                              join_numbers(own, ", ")));
}

void describe_pair(Curve& before, Curve& after, Words& lines) {
  before.is_paired = after.is_paired = true;
  add_distinct(lines, describe_changes(before.fields(), after.fields()));
  describe_points(after, &before, "adds", lines);
  describe_points(before, &after, "drops", lines);
}

/// Finds the unpaired curve that `curve` is most likely an edit of.
Curve* closest_curve(std::vector<Curve>& candidates, const Curve& curve) {
  Curve* closest = nullptr;
  std::size_t fewest = SIZE_MAX;
  for (Curve& candidate : candidates) {
    if (candidate.is_paired || candidate.row->workload() != curve.row->workload()) continue;
    const std::size_t changes =
        describe_changes(candidate.fields(), curve.fields()).size() + (candidate.points != curve.points);
    if (changes < fewest) std::tie(closest, fewest) = std::pair(&candidate, changes);
  }
  return closest;
}

Words describe_curves(std::vector<Curve> before, std::vector<Curve> after) {
  Words lines;
  for (Curve& curve : after) {
    if (Curve* same = find_by(before, curve.identity, &Curve::identity)) describe_pair(*same, curve, lines);
  }
  for (Curve& curve : after) {
    if (curve.is_paired) continue;
    Curve* old = closest_curve(before, curve);
    old ? describe_pair(*old, curve, lines) : describe_points(curve, nullptr, "adds", lines);
  }
  for (const Curve& curve : before) {
    if (!curve.is_paired) describe_points(curve, nullptr, "drops", lines);
  }
  return lines;
}

}  // namespace

RowDiff diff_rows(const matrix::Rows& before, const matrix::Rows& after) {
  if (std::ranges::equal(before, after, {}, &matrix::Row::fields, &matrix::Row::fields)) return {};
  std::map<std::string, std::int64_t> surplus;
  for (const matrix::Row& row : before) --surplus[row.identity_without({})];
  for (const matrix::Row& row : after) ++surplus[row.identity_without({})];
  RowDiff diff;
  for (const auto& [identity, count] : surplus) (count > 0 ? diff.added : diff.removed) += std::abs(count);
  if (diff.is_empty()) return diff;
  diff.changes = describe_curves(curves_of(before), curves_of(after));
  if (diff.changes.empty()) diff.changes = {"the same points are repeated, ordered or grouped otherwise"};
  return diff;
}

}  // namespace srtctl::ci
