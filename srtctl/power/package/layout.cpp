#include "srtctl/power/package/layout.hpp"

namespace srtctl::power {

Package package_of(const plan::Plan& plan, const record::JobDirectory& job) {
  return {job.logs() / plan.telemetry.value_or(plan::Telemetry{}).storage_subdir, job.logs()};
}

Package package_of(const record::JobDirectory& job) {
  return package_of(plan::read_plan(job.plan()).value_or(plan::Plan{}), job);
}

}  // namespace srtctl::power
