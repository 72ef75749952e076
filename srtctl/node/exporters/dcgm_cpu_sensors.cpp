#include <array>

#include "srtctl/node/exporters/sensors.hpp"
#include "srtctl/node/shared_library.hpp"
#include "srtctl/power/package/cpu_sensors.hpp"
#include "srtctl/power/prometheus.hpp"

namespace srtctl::node {
namespace {

// The layouts and constants of dcgm_structs.h.
using DcgmHandle = std::uintptr_t;
struct DcgmFieldValue {
  unsigned version = sizeof(DcgmFieldValue) | 1U << 24;
  unsigned short field = 0, type = 0;
  int status = 0;
  std::int64_t time_us = 0;
  double value = 0;
  std::array<char, 4096 - sizeof(double)> rest_of_union{};
};
constexpr int kDcgmAutomaticMode = 1;
constexpr int kDcgmEmptyGroup = 1;
constexpr int kDcgmCpuEntities = 7;
constexpr double kDcgmBlankValue = 140737488355328.0;

std::string dcgm_page(const SharedLibrary& library, DcgmHandle engine, const std::vector<unsigned>& cpus) {
  unsigned short field = power::kDcgmCpuPowerField;
  std::string page;
  power::append_gauge_heading(page, power::kDcgmSource.metric, "Power of the CPU rail in watts, from DCGM.");
  for (const unsigned cpu : cpus) {
    DcgmFieldValue latest;
    const auto read = library.call("dcgmEntityGetLatestValues", engine, kDcgmCpuEntities, cpu, &field, 1U, &latest);
    if (!read || latest.status != 0 || latest.value >= kDcgmBlankValue) continue;
    const TextMap labels{{"socket", std::to_string(cpu)}, {"source", std::string(power::kDcgmSource.name)}};
    power::append_metric(page, power::kDcgmSource.metric, labels, latest.value);
  }
  return page;
}

}  // namespace

Result<Sensors> open_dcgm_cpu_sensors() {
  const SharedLibrary library = TRY(SharedLibrary::open({"libdcgm.so.4", "libdcgm.so.3"}));
  constexpr long long kPeriodMicroseconds = 100'000;
  TRY(library.call("dcgmInit"));
  DcgmHandle engine = 0;
  TRY(library.call("dcgmStartEmbedded", kDcgmAutomaticMode, &engine));
  int count = 64;
  std::vector<unsigned> cpus(count);
  TRY(library.call("dcgmGetEntityGroupEntities", engine, kDcgmCpuEntities, cpus.data(), &count, 0U));
  cpus.resize(count);
  if (cpus.empty()) return fail("DCGM knows no CPU here");
  DcgmHandle group = 0;
  DcgmHandle fields = 0;
  unsigned short field = power::kDcgmCpuPowerField;
  TRY(library.call("dcgmGroupCreate", engine, kDcgmEmptyGroup, "srtctl", &group));
  for (const unsigned cpu : cpus) TRY(library.call("dcgmGroupAddEntity", engine, group, kDcgmCpuEntities, cpu));
  TRY(library.call("dcgmFieldGroupCreate", engine, 1, &field, "srtctl", &fields));
  TRY(library.call("dcgmWatchFields", engine, group, fields, kPeriodMicroseconds, 0.0, 1));
  TRY(library.call("dcgmUpdateAllFields", engine, 1));
  return [=] { return dcgm_page(library, engine, cpus); };
}

}  // namespace srtctl::node
