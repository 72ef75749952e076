#include "srtctl/sweep/environment.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/secrets.hpp"

namespace srtctl::sweep {

Result<> keep_environment(const Folder& folder) {
  TextMap kept;
  for (const auto& [name, value] : current_environment()) {
    if (!holds_secret(name, value)) kept.append(name, value);
  }
  return write_file(folder.environment_file(), dump_json(record_to_json(kept)), 0600);
}

TextMap submission_environment(const Folder& folder) {
  auto kept = read_json_file(folder.environment_file()).and_then(record_from_json<TextMap>);
  if (!kept) return current_environment();
  for (const auto& [name, value] : current_environment()) {
    if (holds_secret(name, value)) (*kept)[name] = value;
  }
  return std::move(*kept);
}

}  // namespace srtctl::sweep
