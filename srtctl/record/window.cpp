#include "srtctl/record/window.hpp"

#include <cstdio>

#include "srtctl/base/json_record.hpp"
#include "srtctl/base/random.hpp"

namespace srtctl::record {

Result<> write_window(const Path& folder, const Window& window) {
  TRY(make_directories(folder));
  // Any stray file in the folder voids the power package, so the draft is made beside it.
  const Path draft = absolute_path(folder).parent_path() / (".window-" + random_hex(12));
  const Path file = folder / (Path(window.result_path).stem().native() + ".json");
  TRY(write_json_file(draft, record_to_json(window)));
  if (std::rename(draft.c_str(), file.c_str()) != 0) return fail_errno("write", file.native());
  return {};
}

Result<Window> read_window(const Path& file) { return read_json_file(file).and_then(record_from_json<Window>); }

}  // namespace srtctl::record
