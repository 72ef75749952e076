#include "srtctl/results/metrics.hpp"

#include "srtctl/base/figures.hpp"

namespace srtctl::results {
namespace {

constexpr MetricEntry kMetrics[] = {
    {Metric::output_tokens_per_second, "output tok/s", Listed::figure, Better::more, "throughput_toks",
     [](const Point& p) { return p.output_tokens_per_second; }},
    {Metric::total_tokens_per_second, "total tok/s", Listed::figure, Better::neither, "",
     [](const Point& p) { return p.total_tokens_per_second; }},
    {Metric::output_tokens_per_second_per_gpu, "output tok/s/GPU", Listed::figure, Better::neither, "",
     [](const Point& p) { return quotient(p.output_tokens_per_second, p.working_gpus); }},
    {Metric::total_tokens_per_second_per_gpu, "total tok/s/GPU", Listed::figure, Better::more, "",
     [](const Point& p) { return quotient(p.total_tokens_per_second, p.working_gpus); }},
    {Metric::tokens_per_second_per_user, "tok/s/user", Listed::figure, Better::neither, "",
     [](const Point& p) { return quotient(1000, p.median_tpot_ms); }},
    {Metric::gpu_watts, "GPU W", Listed::figure, Better::neither, "", [](const Point& p) { return p.gpu_watts; }},
    {Metric::cpu_watts, "CPU W", Listed::figure, Better::neither, "", [](const Point& p) { return p.cpu_watts; }},
    {Metric::request_throughput, "requests/s", Listed::no, Better::neither, "request_throughput"},
    {Metric::mean_ttft_ms, "mean TTFT ms", Listed::no, Better::neither, "ttft_mean_ms"},
    {Metric::median_ttft_ms, "TTFT ms", Listed::latency, Better::less, "",
     [](const Point& p) { return p.median_ttft_ms; }},
    {Metric::p90_ttft_ms, "P90 TTFT ms", Listed::latency, Better::neither, ""},
    {Metric::p99_ttft_ms, "P99 TTFT ms", Listed::latency, Better::neither, "ttft_p99_ms"},
    {Metric::mean_tpot_ms, "mean TPOT ms", Listed::no, Better::neither, "tpot_mean_ms"},
    {Metric::median_tpot_ms, "TPOT ms", Listed::latency, Better::less, "",
     [](const Point& p) { return p.median_tpot_ms; }},
    {Metric::p90_tpot_ms, "P90 TPOT ms", Listed::latency, Better::neither, ""},
    {Metric::p99_tpot_ms, "P99 TPOT ms", Listed::latency, Better::neither, "tpot_p99_ms"},
    {Metric::mean_itl_ms, "mean ITL ms", Listed::no, Better::neither, "itl_mean_ms"},
    {Metric::median_itl_ms, "median ITL ms", Listed::latency, Better::neither, ""},
    {Metric::p90_itl_ms, "P90 ITL ms", Listed::latency, Better::neither, ""},
    {Metric::p99_itl_ms, "P99 ITL ms", Listed::latency, Better::neither, "itl_p99_ms"},
    {Metric::mean_e2el_ms, "mean E2EL ms", Listed::no, Better::neither, "e2el_mean_ms"},
    {Metric::median_e2el_ms, "median E2EL ms", Listed::latency, Better::neither, ""},
    {Metric::p90_e2el_ms, "P90 E2EL ms", Listed::latency, Better::neither, ""},
    {Metric::p99_e2el_ms, "P99 E2EL ms", Listed::latency, Better::neither, ""},
    {Metric::output_tokens_per_joule, "tok/J", Listed::figure, Better::more, "",
     [](const Point& p) { return quotient(1, p.joules_per_output_token); }},
    {Metric::request_goodput, "goodput req/s", Listed::slo, Better::more, "request_goodput",
     [](const Point& p) { return p.goodput; }},
    {Metric::attainment, "attainment", Listed::slo, Better::neither, "attainment",
     [](const Point& p) { return p.attainment; }},
};

}  // namespace

std::span<const MetricEntry> metric_table() { return kMetrics; }

const MetricEntry& entry_of(Metric metric) { return *std::ranges::find(kMetrics, metric, &MetricEntry::metric); }

std::optional<double> figure_of(const Point& point, Metric metric) {
  const MetricEntry& entry = entry_of(metric);
  if (entry.of) return entry.of(point);
  // sa-bench writes 0 for a figure that it had no data for.
  const auto value = point.summary[name_of(metric)].number();
  return value > 0 ? value : std::nullopt;
}

}  // namespace srtctl::results
