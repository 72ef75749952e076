#include "srtctl/sweep/state.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::sweep {
namespace {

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
