#include "srtctl/power/audit/outputs.hpp"

namespace srtctl::power {
namespace {

/// Every key that an earlier audit may have left in an aggregate.
constexpr std::string_view kAuditKeys =
    "avg_power_w p75_power_w p75_total_gpu_power_w p90_power_w p90_total_gpu_power_w avg_total_gpu_power_w "
    "total_gpu_energy_j joules_per_successful_query joules_per_input_token joules_per_output_token "
    "joules_per_total_token prefill_gpu_energy_j prefill_avg_power_w prefill_joules_per_input_token "
    "decode_gpu_energy_j decode_avg_power_w decode_joules_per_output_token avg_cpu_socket_power_w "
    "avg_total_cpu_power_w total_cpu_energy_j avg_total_module_power_w total_module_energy_j "
    "avg_total_cpu_rail_power_w total_cpu_rail_energy_j avg_total_cpu_sysio_power_w total_cpu_sysio_energy_j "
    "cpu_power_valid power_invalid_reasons power_audit";

void add_to_aggregate(Json& aggregate, const Figures& figures) {
  for (const auto& [key, value] : figures) {
    aggregate.set(key, rounded(value, key.ends_with("_w") || key.ends_with("_j") ? 3 : 6));
  }
}

Result<> rewrite_aggregate(const Path& file, const PackageAudit& package, const PointAudit& point) {
  Json aggregate = TRY(read_json_file(file));
  if (!aggregate.is_object()) return fail("{} is not a JSON object", file);
  for (const std::string_view key : split_blanks(kAuditKeys)) aggregate.edit_members().erase(key);
  if (package.simulated()) aggregate.set("simulated", true);
  aggregate.set("power_metric_schema_version", 2);
  aggregate.set("power_valid", point.valid() ? 1 : 0);
  if (point.valid()) add_to_aggregate(aggregate, point.energy->figures);
  if (point.cpu) aggregate.set("cpu_power_valid", point.cpu_valid() ? 1 : 0);
  if (point.cpu_valid()) add_to_aggregate(aggregate, point.cpu->figures);
  return write_file(file, dump_json(aggregate, {.indent = 2, .ascii = true, .allow_nan = true}));
}

Words with_codes(const Findings& findings) {
  return mapped(findings, [](const Finding& finding) {
    return finding.code.empty() ? finding.text : fmt::format("{} ({})", finding.text, finding.code);
  });
}

Json benchmark_window_block(const BenchmarkResult& result) {
  if (!result.span) return {};
  return Json::Object{{"start_time_unix", result.span->start},
                      {"end_time_unix", result.span->end},
                      {"reported_duration_s", result.duration},
                      {"integration_duration_s", result.span->length()},
                      {"completed", result.completed},
                      {"total_input_tokens", result.input_tokens},
                      {"total_output_tokens", result.output_tokens}};
}

Json selected_window_block(const PointAudit& point) {
  if (!point.window) return {};
  const bool measured = point.energy && all_finite(point.energy->figures);
  return Json::Object{{"window_file", point.window->file},
                      {"result_path", point.window->result_path},
                      {"benchmark_type", point.window->key.benchmark_type},
                      {"concurrency", point.window->key.concurrency},
                      {"start_time_unix", point.window->span.start},
                      {"end_time_unix", point.window->span.end},
                      {"duration", point.window->duration},
                      {"power_valid", measured},
                      {"metrics", figures_to_json(measured ? point.energy->figures : Figures{})}};
}

Json producer_block(const PackageAudit& package, const Claim& claim) {
  return Json::Object{{"producer_git_commit", package.manifest["producer_git_commit"]},
                      {"expected_producer_git_commit", text_or_null(claim.demands.producer_commit)},
                      {"exporter_image_sha256", package.manifest["dcgm_exporter"]["container_image_sha256"]},
                      {"stored_publication_valid", package.stored_verdict()},
                      {"recomputed_publication_valid", package.recomputed_verdict()}};
}

Json cpu_block(const CpuAudit& cpu) {
  Json preference;
  for (const CpuKind kind : kHeadlineKinds) preference.push_back(name_of(kind));
  return Json::Object{{"cpu_power_valid", cpu.findings.empty()},
                      {"reason_codes", codes_of(cpu.findings)},
                      {"sensor_kind", cpu.kind ? Json(name_of(*cpu.kind)) : Json()},
                      {"source", cpu.source},
                      {"sockets_per_host", kSocketsPerHost},
                      {"expected_sockets", cpu.expected_sockets},
                      {"observed_sockets", cpu.observed_sockets},
                      {"sample_row_count", cpu.row_count},
                      {"headline_preference", preference},
                      {"integration_method", "per_socket_trapezoidal_with_linear_boundary_interpolation"},
                      {"max_sample_gap_seconds", kLongestGap},
                      {"per_series_max_sample_gap_s", cpu.largest_gaps},
                      {"per_series_energy_j", cpu.joules},
                      {"metrics", figures_to_json(cpu.findings.empty() ? cpu.figures : Figures{})}};
}

std::string indented_lines(const Findings& findings) {
  std::string text;
  for (const std::string& line : with_codes(findings)) text += "  " + printable(line) + "\n";
  return text;
}

}  // namespace

void patch_aggregate(const Path& file, const PackageAudit& package, PointAudit& point) {
  const auto patched = rewrite_aggregate(file, package, point);
  if (patched) return;
  const Finding finding{path_exists(file) ? "aggregate_result_unwritable" : "aggregate_result_missing",
                        patched.error().message};
  point.reasons.push_back(finding);
  if (point.cpu) point.cpu->findings.push_back(finding);
}

Json sidecar_of(const PackageAudit& package, const Claim& claim, const PointAudit& point) {
  const Evidence none;
  const Evidence& evidence = package.evidence ? *package.evidence : none;
  Json::Object roles;
  for (const auto& [key, role] : evidence.roles) roles[evidence.samples.label_of(key)] = name_of(role);
  Json sidecar = Json::Object{
      {"schema_version", 1},
      {"power_valid", point.valid()},
      {"reasons", codes_of(point.reasons)},
      {"failures", with_codes(package.all_failures())},
      {"telemetry_source", package.package.root.native()},
      {"benchmark_result", claim.result.native()},
      {"benchmark_window", benchmark_window_block(point.result)},
      {"selected_window", selected_window_block(point)},
      {"package_integrity_valid", point.package_intact},
      {"window_validations", evidence.for_manifest().get("window_validations")},
      {"integration_method", "per_device_trapezoidal_with_linear_boundary_interpolation"},
      {"power_percentile_method", "time_weighted_synchronized_total_piecewise_linear"},
      {"producer", producer_block(package, claim)},
      {"expected_gpu_count", evidence.expected.devices.size()},
      {"observed_gpu_count", evidence.samples.gpus.size()},
      {"per_gpu_role", roles},
      {"per_gpu_max_sample_gap_s", point.energy ? evidence.audit_of(point.window->key)->largest_gaps : Json::Object{}},
      {"per_gpu_energy_j", point.energy ? point.energy->joules_by_gpu : Json::Object{}},
      {"metrics", figures_to_json(point.valid() ? point.energy->figures : Figures{})}};
  if (point.cpu) sidecar.set("cpu", cpu_block(*point.cpu));
  if (package.simulated()) sidecar.set("simulated", true);
  return sidecar;
}

Result<> write_sidecar(const Path& file, const Json& sidecar) {
  TRY(make_directories(file.parent_path()));
  return write_json_file(file, sidecar);
}

Path sidecar_path_for(const Path& result) {
  return result.parent_path() / fmt::format("power_validation_{}.json", result.stem());
}

std::string describe(const PackageAudit& package, const PointAudit& point) {
  std::string text = package.simulated() ? "This package is simulated: its figures measure nothing.\n" : "";
  if (point.valid()) {
    const Figures& figures = point.energy->figures;
    text += fmt::format("GPU power is valid: {:.1f} W in all, {:.3f} J per output token\n",
                        figures.get("avg_total_gpu_power_w"), figures.get("joules_per_output_token"));
  } else {
    text += "GPU power is not valid:\n" + indented_lines(point.reasons) + indented_lines(package.all_failures());
  }
  if (point.cpu_valid()) return text + fmt::format("CPU power is valid, from {}\n", printable(*point.cpu->source));
  return point.cpu ? text + "CPU power is not valid:\n" + indented_lines(point.cpu->findings) : text;
}

}  // namespace srtctl::power
