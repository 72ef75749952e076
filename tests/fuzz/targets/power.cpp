#include <cmath>

#include "srtctl/power/collect/cpu_page.hpp"
#include "srtctl/power/collect/gpu_page.hpp"
#include "srtctl/power/package/health_samples.hpp"
#include "srtctl/power/package/samples.hpp"
#include "srtctl/power/prometheus.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

Words page_seeds(const Path&) {
  return {R"(# TYPE DCGM_FI_DEV_POWER_USAGE gauge
DCGM_FI_DEV_POWER_USAGE{gpu="0",UUID="GPU-a",modelName="H\"100\\"} 312.5
DCGM_FI_DEV_POWER_USAGE{gpu="1",UUID="GPU-b",GPU_I_ID="",} 7e1 1700000000
DCGM_FI_DEV_GPU_UTIL{gpu="0",UUID="GPU-a"} 99
DCGM_FI_DEV_GPU_TEMP{gpu="1",UUID="GPU-b"} NaN
DCGM_FI_DEV_SM_CLOCK{gpu="0",UUID="GPU-a"} 1980
)",
          R"(cpu_power_acpi_watts{type="total",socket="0",oem_info="Grace Power Socket 0"} 120.5
cpu_power_acpi_watts{type="cpu_rail",socket="0",oem_info="CPU Power Socket 0"} 80
cpu_power_dcgm_watts{socket="1"} +Inf
)"};
}

void check_label_round_trip(std::string_view text) {
  std::string page;
  power::append_metric(page, "m", {{"label", std::string(text)}}, 1);
  std::string read;
  require(power::parse_metrics(page, [&](const power::Metric& metric) { read = metric.label("label"); }).has_value(),
          "a page that we write can be read");
  require_same(read, printable(text), "a label reads back");
}

/// Whatever the collector takes from a page, it must write as rows that the audit accepts.
void check_page(std::string_view input) {
  check_label_round_trip(input.substr(0, 40));
  const power::GpuPage page = power::parse_gpu_page(input, {});
  std::string rows = fmt::format("{}\r\n", power::samples_header(3));
  for (const power::GpuReading& reading : page.readings) power::append_sample_row(rows, 3, "1.5,0,n1", reading);
  const power::Samples samples = power::read_samples(as_file(rows));
  require(samples.findings.empty() && samples.gpus.size() == page.readings.size(), "these rows are sound:\n" + rows);

  const auto cpu = power::parse_cpu_page(input);
  if (!cpu) return;
  rows = fmt::format("{}\r\n", power::cpu_samples_header());
  power::append_cpu_rows(rows, 1.5, "n1", *cpu);
  require(power::read_cpu_samples(as_file(rows)).findings.empty(), "these rows are sound:\n" + rows);
}

Words sample_seeds(const Path&) {
  return {fmt::format("{}\r\n3,10.5,0,n1,0,GPU-a,300,99,0.5,60\r\n3,10.5,0,n1,1,GPU-b,310,,,\r\n"
                      "3,11.5,1,n1,0,GPU-a,320.25,100,1,61\r\n3,11.5,1,\"n1\",1,GPU-b,0,,,\r\n",
                      power::samples_header(3)),
          fmt::format("{}\n1,12,2,n1,0,GPU-a,300\n1,11,1,n1,0,GPU-b,200\n", power::samples_header(1)),
          fmt::format("{}\n2,10,n1,acpi,CPU0:cpuSidePowerUsageW,0,100,60,10,5,200\n"
                      "2,11,n1,acpi,CPU0:cpuSidePowerUsageW,0,101,,,,201\n",
                      power::cpu_samples_header()),
          fmt::format("{}\n10,0,n1,0,1980,2619,700,60,4,1000\n11,1,n1,0,1500,,,61,0,301000\n", power::kHealthHeader)};
}

void check_curve(const power::Curve& curve) {
  const auto is_finite = [](double value) { return std::isfinite(value); };
  require(!curve.times.empty() && curve.times.size() == curve.watts.size(), "every time has its watts");
  require(std::ranges::is_sorted(curve.times), "a curve is in order of time");
  require(std::ranges::all_of(curve.times, is_finite) && std::ranges::all_of(curve.watts, is_finite), "it is finite");
}

void check_samples(std::string_view input) {
  const Path file = as_file(input);
  const power::Samples samples = power::read_samples(file);
  std::int64_t rows = 0;
  for (const auto& [key, series] : samples.gpus) {
    check_curve(series.curve);
    rows += std::ssize(series.curve.times);
  }
  require(rows == samples.row_count, "every row that is counted is in a curve");
  for (const auto& [key, kinds] : power::read_cpu_samples(file).sockets) {
    for (const auto& [kind, series] : kinds) check_curve(series.curve);
  }
  power::read_health_samples(file, [](const power::GpuKey&, const power::HealthSample& sample) {
    require(sample.span.length() >= 0, "a reading stands for no negative time");
    for (const power::ThrottleReason& reason : power::kThrottleReasons) reason.holds_down(sample.health);
  });
}

const Registration kPage("prometheus", {page_seeds, check_page});
const Registration kSamples("samples", {sample_seeds, check_samples});

}  // namespace
}  // namespace srtctl::fuzz
