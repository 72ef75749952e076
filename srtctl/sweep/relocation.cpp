#include "srtctl/sweep/relocation.hpp"

#include "srtctl/plan/references.hpp"
#include "srtctl/sweep/packed_job.hpp"

namespace srtctl::sweep {
namespace {

/// Maps old folders to new folders. The first match counts.
using Moves = TextMap;

bool is_in_a_name(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || (c & 0x80) != 0 || contains("_-.", {&c, 1});
}

std::string with_moves(std::string_view text, const Moves& moves) {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    const auto matches = [&](const Moves::Entry& move) {
      const std::size_t end = at + move.first.size();
      return text.substr(at).starts_with(move.first) && (end == text.size() || !is_in_a_name(text[end]));
    };
    const bool starts_path = text[at] == '/' && (at == 0 || !is_in_a_name(text[at - 1]));
    const auto move = starts_path ? std::ranges::find_if(moves, matches) : moves.end();
    out += move == moves.end() ? text.substr(at, 1) : move->second;
    at += move == moves.end() ? 1 : move->first.size();
  }
  return out;
}

plan::Plan plan_with_moves(const plan::Plan& plan, const Moves& moves) {
  if (moves.empty()) return plan;
  return plan::with_texts_changed(plan, [&](std::string& text) { text = with_moves(text, moves); });
}

Moves moves_since_freezing(const Folder& folder, const plan::Plan& plan) {
  Path from = Path(plan.job_directory).parent_path();
  Path to = folder.output_root();
  std::error_code absent;
  if (std::filesystem::equivalent(from, to, absent)) return {};
  Moves moves{{plan.job_directory, to / plan::kJobIdReference}, {from / "%j", to / "%j"}};
  // The folders above the sweep may have moved too, with the recipes and the model in them.
  while (!path_exists(from)) {
    moves[from.native()] = to;
    if (from.filename() != to.filename()) break;
    from = from.parent_path();
    to = to.parent_path();
  }
  return moves;
}

Result<job::Frozen> read_frozen(const Folder& folder, const Item& item) {
  const Path file = folder.frozen(item);
  if (!path_exists(file) && path_exists(folder.frozen_in_format_1(item)))
    return read_json_file(folder.frozen_in_format_1(item)).and_then(job::frozen_from_json);
  auto frozen = unpack_job(TRY(read_file(file)));
  if (!frozen) return fail("{}: {}", file, frozen.error().message);
  return frozen;
}

/// A source may be `FILE:SELECTOR`.
std::string real_source(const std::string& source) {
  if (!source.starts_with('/')) return source;
  const std::size_t end = path_exists(source) ? source.size() : std::min(source.rfind(':'), source.size());
  return real_path(source.substr(0, end)) + source.substr(end);
}

}  // namespace

Result<job::Frozen> load_frozen(const Folder& folder, const Item& item) {
  job::Frozen frozen = TRY(read_frozen(folder, item));
  const Moves moves = moves_since_freezing(folder, frozen.plan);
  frozen.plan = plan_with_moves(frozen.plan, moves);
  frozen.recipe_path = with_moves(frozen.recipe_path, moves);
  return frozen;
}

plan::Plan with_real_paths(const plan::Plan& plan) {
  Words paths{Path(plan.job_directory).parent_path(), plan.site.root};
  for (const plan::RequiredPath& required : plan.required_paths) add_once(paths, required.path);
  std::ranges::sort(paths, std::greater{}, &std::string::size);
  Moves moves;
  for (const std::string& path : paths) {
    if (std::string real = real_path(path); real != path) moves[path] = std::move(real);
  }
  return plan_with_moves(plan, moves);
}

bool has_source(const Folder& folder, const State& state, const std::string& source) {
  if (real_source(state.source) == real_source(source)) return true;
  const auto frozen =
      state.items.empty() ? Result<job::Frozen>(fail("no item")) : read_frozen(folder, state.items.front());
  return frozen &&
         real_source(with_moves(state.source, moves_since_freezing(folder, frozen->plan))) == real_source(source);
}

std::string real_path(const Path& path) {
  std::error_code unreadable;
  const Path real = std::filesystem::weakly_canonical(path, unreadable);
  return unreadable ? path : real;
}

}  // namespace srtctl::sweep
