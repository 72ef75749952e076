#include "srtctl/power/package/layout.hpp"

#include "srtctl/plan/plan.hpp"
#include "srtctl/record/job_directory.hpp"

namespace srtctl::power {

Package package_of_job(const Path& logs) {
  const auto plan = plan::read_plan(record::JobDirectory{logs.parent_path()}.plan());
  const plan::Telemetry telemetry = (plan ? plan->telemetry : std::nullopt).value_or(plan::Telemetry{});
  return {logs / telemetry.storage_subdir, logs};
}

}  // namespace srtctl::power
