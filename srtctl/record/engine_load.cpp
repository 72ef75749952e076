#include "srtctl/record/engine_load.hpp"

#include "srtctl/base/json_record.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::record {

Result<> append_engine_loads(const JobDirectory& job, const std::vector<EngineLoad>& loads) {
  if (loads.empty()) return {};
  std::string lines;
  for (const EngineLoad& load : loads) lines += dump_json(record_to_json(load)) + "\n";
  return write_all(TRY(open_for_append(job.logs() / kEngineLoadFile)), lines, kEngineLoadFile);
}

std::vector<EngineLoad> read_engine_loads(const JobDirectory& job) {
  return read_record_lines<EngineLoad>(job.logs() / kEngineLoadFile);
}

}  // namespace srtctl::record
