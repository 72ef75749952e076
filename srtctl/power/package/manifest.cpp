#include "srtctl/power/package/manifest.hpp"

#include <cmath>

#include "srtctl/base/json_record.hpp"

namespace srtctl::power {
namespace {

struct CollectorFault {
  std::string_view code;
  std::string_view text;
  bool at_startup = false;  // A fault at start-up counts only if telemetry is required.
};

constexpr CollectorFault kCollectorFaults[] = {
    {"exporter_exited", "a GPU exporter ended and could not be restarted"},
    {"collector_exception", "the collector failed"},
    {"collector_interrupted", "the job was interrupted while power was being collected"},
    {"collector_join_timeout", "the collector did not stop in time"},
    {"benchmark_child_reap_timeout", "the benchmark had not ended when the package was closed"},
    {"exporter_startup_timeout", "not every GPU was read within the start-up timeout", true},
    {"exporter_launch_failed", "a GPU exporter could not be started", true},
    {"endpoint_resolution_failed", "the address of an exporter's host could not be found", true},
};

std::vector<CollectorFault> faults_that_count(const Json& manifest) {
  const Words codes = reason_codes_of(manifest);
  std::vector<CollectorFault> faults;
  for (const CollectorFault& fault : kCollectorFaults) {
    if (has(codes, fault.code) && (!fault.at_startup || manifest["required"] == Json(true))) faults.push_back(fault);
  }
  return faults;
}

Result<Assignment> read_assignment(const Json& entry) {
  const auto role = enum_named<Role>(entry["worker_role"].text());
  if (!role) return fail("a worker_role is {}", dump_json(entry["worker_role"]));
  const auto index = entry["worker_index"].integer();
  const auto process = entry["worker_process"].integer();
  const Json& group = entry["het_group"];
  if (index < 0 || process < 0 || (!group.is_null() && group.integer() < 0)) {
    return fail("an assignment's worker_index, worker_process or het_group is not a whole number from 0");
  }
  return Assignment{*role, *index, *process, group.integer()};
}

Result<ExpectedDevice> read_expected_device(const Json& entry) {
  ExpectedDevice device{entry["hostname"].text(), entry["gpu_index"].integer().value_or(-1)};
  if (device.hostname.empty() || device.gpu_index < 0) return fail("an expected GPU lacks its host or its index");
  for (const Json& assignment : entry["assignments"].items()) {
    device.assignments.push_back(TRY(read_assignment(assignment)));
  }
  if (device.assignments.empty()) return fail("{} has no assignment", device.key().describe());
  return device;
}

}  // namespace

record::PointId WindowKey::point() const {
  record::PointId id{.concurrency = static_cast<int>(concurrency), .repeat = repeat};
  if (!benchmark.empty()) id.benchmark = benchmark;
  return id;
}

Json::Object WindowKey::to_json() const {
  Json::Object json{{"benchmark_type", benchmark_type}, {"concurrency", concurrency}};
  if (!benchmark.empty()) json.append("benchmark", benchmark);
  if (repeat > 1) json.append("repeat", repeat);
  return json;
}

Result<Expectations> read_expectations(const Json& manifest) {
  for (const char* key : {"expected_devices", "expected_windows"}) {
    if (!manifest[key].is_null() && !manifest[key].is_array()) return fail("{} is not a list", key);
  }
  Expectations expected;
  for (const Json& entry : manifest["expected_devices"].items()) {
    expected.devices.push_back(TRY(read_expected_device(entry)));
  }
  for (const Json& entry : manifest["expected_windows"].items()) {
    const WindowKey key{entry["benchmark_type"].text(), entry["concurrency"].integer().value_or(0),
                        entry["benchmark"].text(), record_from_json<int>(entry["repeat"]).value_or(1)};
    if (key.benchmark_type.empty() || key.concurrency < 1)
      return fail("an expected window lacks its type or concurrency");
    expected.windows.push_back(key);
  }
  return expected;
}

void store_expectations(Json& manifest, const Expectations& expected) {
  manifest.set("expected_devices", record_to_json(expected.devices));
  manifest.set("expected_windows", mapped(expected.windows, &WindowKey::to_json));
}

Findings check_manifest(const Json& manifest) {
  Findings findings;
  const auto require = [&](std::string_view key, bool holds, std::string_view wanted) {
    if (!holds) findings.push_back({"", fmt::format("the manifest's {} is not {}", key, wanted)});
  };
  require("schema_version", manifest["schema_version"].number() == 1.0, "1");
  for (const auto& [key, value] : {std::pair{"producer", kProducer}, {"unit", "W"}, {"timestamp_source", kClockName}}) {
    require(key, manifest[key].text() == value, value);
  }
  for (const char* key : {"source_metric", "power_scope"}) require(key, !manifest[key].text().empty(), "a name");
  for (const char* key : {"started_at_unix", "stopped_at_unix"}) {
    require(key, finite_number(manifest[key]).has_value(), "a time");
  }
  for (const char* key : {"sample_interval_seconds", "request_timeout_seconds"}) {
    require(key, finite_number(manifest[key]) > 0.0, "a positive number");
  }
  for (const char* key : {"scrape_count", "sample_row_count"}) require(key, manifest[key].integer() >= 0, "a count");
  require("required", manifest["required"].is_bool(), "true or false");
  const Json& codes = manifest["reason_codes"];
  require("reason_codes", codes.is_array() && std::ranges::all_of(codes.items(), &Json::is_string), "a list of names");
  require("dcgm_exporter", !manifest["dcgm_exporter"]["container_image_resolved"].text().empty(),
          "given with an image");

  const std::vector<CollectorFault> faults = faults_that_count(manifest);
  for (const CollectorFault& fault : faults)
    findings.push_back({std::string(fault.code), std::string(fault.text), false});
  require("status", !faults.empty() || manifest["status"].text() == "complete", "`complete`");
  return findings;
}

Words reason_codes_of(const Json& manifest) { return mapped(manifest["reason_codes"].items(), &Json::text); }

void add_reason_code(Json& manifest, std::string_view code) {
  Words codes = reason_codes_of(manifest);
  add_once(codes, code);
  manifest.set("reason_codes", codes);
}

std::string_view final_status(const Json& manifest) {
  const std::vector<CollectorFault> faults = faults_that_count(manifest);
  if (faults.empty()) return "complete";
  return std::ranges::all_of(faults, &CollectorFault::at_startup) ? "failed" : "incomplete";
}

void sign_manifest(Json& manifest, bool simulated) {
  manifest.set("producer_implementation", "srtctl");
  if (simulated) manifest.set("simulated", true);
}

std::optional<double> finite_number(const Json& value) {
  const auto number = value.number();
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace srtctl::power
