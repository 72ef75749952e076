#pragma once

// `manifest.json`: what was to be measured, and how that went.

#include <compare>
#include <optional>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/power/package/finding.hpp"
#include "srtctl/power/package/gpu_reading.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::power {

/// This text names the format, so it is the same whichever program writes the package.
constexpr std::string_view kProducer = "srt-slurm.dcgm-power";
constexpr std::string_view kClockName = "head_node_unix_clock";

BOOST_DEFINE_ENUM_CLASS(Role, prefill, decode, agg)

struct Assignment {
  Role worker_role = Role::agg;
  std::int64_t worker_index = 0;
  std::int64_t worker_process = 0;
  std::optional<std::int64_t> het_group;
};
BOOST_DESCRIBE_STRUCT(Assignment, (), (worker_role, worker_index, worker_process, het_group))

struct ExpectedDevice {
  std::string hostname;
  std::int64_t gpu_index = 0;
  std::vector<Assignment> assignments;

  GpuKey key() const { return {hostname, gpu_index}; }
};
BOOST_DESCRIBE_STRUCT(ExpectedDevice, (), (hostname, gpu_index, assignments))

/// Identifies a window. srt-slurm's format has only the first two members. srtctl writes the others only for a job with
/// repeats or several benchmarks. The export of such a job cuts out one package in the plain format for each benchmark.
struct WindowKey {
  std::string benchmark_type;
  std::int64_t concurrency = 0;
  std::string benchmark;  // The name of a listed benchmark, and otherwise empty.
  int repeat = 1;

  auto operator<=>(const WindowKey&) const = default;
  record::PointId point() const;
  Json::Object to_json() const;
};

struct Expectations {
  std::vector<ExpectedDevice> devices;
  std::vector<WindowKey> windows;
};

/// Fails if the list of expected GPUs or of expected windows is malformed.
Result<Expectations> read_expectations(const Json& manifest);
void store_expectations(Json& manifest, const Expectations& expected);

/// Finds what is wrong with the manifest's own statements, and the faults that the collector recorded in it.
Findings check_manifest(const Json& manifest);

Words reason_codes_of(const Json& manifest);
void add_reason_code(Json& manifest, std::string_view code);

/// Returns `complete`, `incomplete` or `failed`, from the manifest's reason codes.
std::string_view final_status(const Json& manifest);

/// Adds who wrote the package, and whether its run was simulated.
void sign_manifest(Json& manifest, bool simulated);

/// Absent unless `value` is a finite number.
std::optional<double> finite_number(const Json& value);

}  // namespace srtctl::power
