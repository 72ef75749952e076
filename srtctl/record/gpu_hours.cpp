#include "srtctl/record/gpu_hours.hpp"

#include "srtctl/base/text.hpp"

namespace srtctl::record {
namespace {

constexpr std::pair<std::string_view, double GpuHours::*> kUses[] = {{"container start", &GpuHours::container_start},
                                                                     {"model load", &GpuHours::model_load},
                                                                     {"warm-up", &GpuHours::warm_up},
                                                                     {"measurement", &GpuHours::measurement},
                                                                     {"evals", &GpuHours::evals},
                                                                     {"serving", &GpuHours::serving},
                                                                     {"teardown", &GpuHours::teardown},
                                                                     {"lost", &GpuHours::lost}};

}  // namespace

double GpuHours::total() const {
  double sum = 0;
  for (const auto& [name, use] : kUses) sum += this->*use;
  return sum;
}

GpuHours& GpuHours::operator+=(const GpuHours& more) {
  for (const auto& [name, use] : kUses) this->*use += more.*use;
  return *this;
}

std::string GpuHours::describe(bool simulated) const {
  Words parts;
  for (const auto& [name, use] : kUses) {
    if (this->*use > 0) parts.push_back(fmt::format("{} {:.2f}", name, this->*use));
  }
  return fmt::format("GPU-hours{}: {:.2f}{}\n", simulated ? ", had they been real" : "", total(),
                     parts.empty() ? "" : " (" + join(parts, ", ") + ")");
}

}  // namespace srtctl::record
