#include "srtctl/sweep/state.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/secrets.hpp"

/// An attempt's `job` is left out of its description on purpose.
template <>
constexpr bool srtctl::detail::kIsDescribedWhole<srtctl::sweep::Attempt> = true;

namespace srtctl::sweep {
namespace {

constexpr const char* kEnvironmentFile = "environment.json";

/// In format 1 an item had one benchmark, and its id was its digest.
void upgrade_sweep_from_format_1(Json& sweep) {
  sweep.set("format", kSweepFormat);
  for (Json& item : sweep.edit_members()["items"].edit_items()) {
    const Json wanted = Json::Object{{"concurrencies", item["concurrencies"]}};
    item.edit_members().update({{"digest", item["id"]}, {"program_format", 1}, {"wanted", Json::Array{wanted}}});
  }
}

}  // namespace

Result<State> Folder::load() const {
  Json json = TRY(read_json_file(state_file()));
  if (json["format"] == Json(1)) upgrade_sweep_from_format_1(json);
  if (json["format"] != Json(kSweepFormat)) {
    return fail("{} is not a sweep of format 1 to {}", root, kSweepFormat).help("a newer srtctl may have written it");
  }
  auto state = record_from_json<State>(json);
  if (!state) return fail("{}: {}", state_file(), state.error().message);
  return state;
}

Result<> Folder::save(const State& state) const {
  return write_file(state_file(), dump_json(record_to_json(state)) + "\n");
}

Result<> Folder::keep_environment() const {
  TextMap kept;
  for (const auto& [name, value] : current_environment()) {
    if (!holds_secret(name, value)) kept.append(name, value);
  }
  return write_file(root / kEnvironmentFile, dump_json(record_to_json(kept)), 0600);
}

TextMap Folder::environment() const {
  auto kept = read_json_file(root / kEnvironmentFile).and_then(record_from_json<TextMap>);
  if (!kept) return current_environment();
  for (const auto& [name, value] : current_environment()) {
    if (holds_secret(name, value)) (*kept)[name] = value;
  }
  return std::move(*kept);
}

// The folder is hidden, because scripts take every name in the output folder for a job.
Path sweeps_folder(const Path& output_root) { return output_root / ".sweeps"; }

std::vector<Folder> list_sweeps(const Path& output_root) {
  std::vector<Folder> sweeps;
  for (const Path& path : list_folder(sweeps_folder(output_root))) {
    if (const Folder folder{path}; path_exists(folder.state_file())) sweeps.push_back(folder);
  }
  return sweeps;
}

}  // namespace srtctl::sweep
