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

class DcgmCpus {
 public:
  explicit DcgmCpus(SharedLibrary library) : library_(library) {}

  Result<> watch() {
    constexpr long long kPeriodMicroseconds = 100'000;
    TRY(library_.call("dcgmInit"));
    TRY(library_.call("dcgmStartEmbedded", kDcgmAutomaticMode, &engine_));
    int count = 64;
    cpus_.resize(count);
    TRY(library_.call("dcgmGetEntityGroupEntities", engine_, kDcgmCpuEntities, cpus_.data(), &count, 0U));
    cpus_.resize(count);
    if (cpus_.empty()) return fail("DCGM knows no CPU here");
    DcgmHandle group = 0;
    DcgmHandle fields = 0;
    TRY(library_.call("dcgmGroupCreate", engine_, kDcgmEmptyGroup, "srtctl", &group));
    for (const unsigned cpu : cpus_) TRY(library_.call("dcgmGroupAddEntity", engine_, group, kDcgmCpuEntities, cpu));
    TRY(library_.call("dcgmFieldGroupCreate", engine_, 1, &field_, "srtctl", &fields));
    TRY(library_.call("dcgmWatchFields", engine_, group, fields, kPeriodMicroseconds, 0.0, 1));
    return library_.call("dcgmUpdateAllFields", engine_, 1);
  }

  std::string operator()() const {
    std::string page;
    power::append_gauge_heading(page, power::kDcgmSource.metric, "Power of the CPU rail in watts, from DCGM.");
    for (const unsigned cpu : cpus_) {
      DcgmFieldValue latest;
      const auto read =
          library_.call("dcgmEntityGetLatestValues", engine_, kDcgmCpuEntities, cpu, &field_, 1U, &latest);
      if (!read || latest.status != 0 || latest.value >= kDcgmBlankValue) continue;
      const TextMap labels{{"socket", std::to_string(cpu)}, {"source", std::string(power::kDcgmSource.name)}};
      power::append_metric(page, power::kDcgmSource.metric, labels, latest.value);
    }
    return page;
  }

 private:
  SharedLibrary library_;
  DcgmHandle engine_ = 0;
  std::vector<unsigned> cpus_;
  unsigned short field_ = power::kDcgmCpuPowerField;
};

}  // namespace

Result<Sensors> open_dcgm_cpu_sensors() {
  DcgmCpus cpus(TRY(SharedLibrary::open({"libdcgm.so.4", "libdcgm.so.3"})));
  TRY(cpus.watch());
  return cpus;
}

}  // namespace srtctl::node
