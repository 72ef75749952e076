#include "srtctl/power/audit/figures.hpp"

#include <cmath>
#include "srtctl/base/parallel.hpp"

namespace srtctl::power {

bool all_finite(const Figures& figures) {
  return std::ranges::all_of(figures, [](const auto& figure) { return std::isfinite(figure.second); });
}

double rounded(double value, int places) { return parse_number(fmt::format("{:.{}f}", value, places)).value_or(value); }

Json::Object figures_to_json(const Figures& figures) {
  Json::Object members;
  for (const auto& [key, value] : figures) members.append(key, rounded(value, 6));
  return members;
}

GpuEnergy integrate_gpus(const Evidence& evidence, const BenchmarkResult& result) {
  struct Share {
    double joules = 0;
    double gpus = 0;
  };
  const TimeSpan span = *result.span;
  GpuEnergy energy;
  Share all;
  std::map<Role, Share> by_role;
  std::vector<const Curve*> curves;
  for (const ExpectedDevice& device : evidence.expected.devices) {
    curves.push_back(&evidence.samples.find(device.key())->curve);
    const double joules = joules_in(*curves.back(), span);
    energy.joules_by_gpu.append(evidence.samples.label_of(device.key()), joules);
    for (Share* share : {&all, &by_role[evidence.roles.at(device.key())]}) {
      share->joules += joules;
      ++share->gpus;
    }
  }

  const auto input = static_cast<double>(result.input_tokens);
  const auto output = static_cast<double>(result.output_tokens);
  const Curve total = sum_in(curves, span);
  std::array quantiles{0.75, 0.90};
  parallel_for(quantiles.size(), [&](std::size_t i) { quantiles[i] = time_weighted_quantile(total, quantiles[i]); });
  const auto [p75, p90] = quantiles;
  energy.figures = {{"avg_power_w", all.joules / span.length() / all.gpus},
                    {"p75_power_w", p75 / all.gpus},
                    {"p75_total_gpu_power_w", p75},
                    {"p90_power_w", p90 / all.gpus},
                    {"p90_total_gpu_power_w", p90},
                    {"avg_total_gpu_power_w", all.joules / span.length()},
                    {"total_gpu_energy_j", all.joules},
                    {"joules_per_successful_query", all.joules / static_cast<double>(result.completed)},
                    {"joules_per_input_token", all.joules / input},
                    {"joules_per_output_token", all.joules / output},
                    {"joules_per_total_token", all.joules / (input + output)}};
  for (const auto& [role, share] : by_role) {
    if (role == Role::agg) continue;
    const std::string name(name_of(role));
    const bool is_prefill = role == Role::prefill;
    energy.figures.append(name + "_gpu_energy_j", share.joules);
    energy.figures.append(name + "_avg_power_w", share.joules / span.length() / share.gpus);
    energy.figures.append(name + (is_prefill ? "_joules_per_input_token" : "_joules_per_output_token"),
                          share.joules / (is_prefill ? input : output));
  }
  return energy;
}

}  // namespace srtctl::power
