#include "srtctl/record/window.hpp"

#include <cstdio>

#include "srtctl/base/json_record.hpp"
#include "srtctl/base/random.hpp"

namespace srtctl::record {

Result<> write_window(const Path& folder, const Window& window) {
  TRY(make_directories(folder));
  // A stray file in the folder makes the power package invalid, so the draft is written outside the folder.
  const Path draft = absolute_path(folder).parent_path() / (".window-" + random_hex(12));
  const std::string stem = Path(window.result_path).stem();
  Path file = folder / (stem + ".json");
  for (int repeat = 2; read_window(file).value_or(window).result_path != window.result_path; ++repeat) {
    file = folder / fmt::format("{}.{}.json", stem, folder_of_repeat(repeat));
  }
  TRY(write_json_file(draft, record_to_json(window)));
  if (std::rename(draft.c_str(), file.c_str()) != 0) return fail_errno("write", file.native());
  return {};
}

Result<Window> read_window(const Path& file) { return read_json_file(file).and_then(record_from_json<Window>); }

std::vector<Window> read_windows(const Path& folder) {
  std::vector<Window> windows;
  for (const Path& file : list_folder(folder)) {
    if (auto window = read_window(file)) windows.push_back(*std::move(window));
  }
  std::ranges::stable_sort(windows, {}, &Window::benchmark_start_time_unix);
  return windows;
}

bool is_named_after(const Path& file, const Path& result) {
  const Path stem = file.stem();
  return stem == result.stem() || (stem.stem() == result.stem() && stem.extension().native().starts_with(".repeat_"));
}

Path folder_of_repeat(int repeat) { return repeat > 1 ? fmt::format("repeat_{}", repeat) : ""; }

}  // namespace srtctl::record
