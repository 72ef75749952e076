#include "srtctl/bench/limits.hpp"

#include "srtctl/base/limits.hpp"

namespace srtctl::bench {
namespace {

constexpr std::int64_t kMostRequests = 10'000'000;
constexpr int kMostTokens = 10'000'000;
constexpr std::size_t kOtherDescriptors = 32;

Result<> check_range(std::string_view what, std::int64_t value, std::int64_t least, std::int64_t most) {
  if (value >= least && value <= most) return {};
  return fail("{} must be from {} to {}, not {}", what, least, most, value);
}

Result<> check_drawn_prompts(const plan::Workload& workload) {
  TRY(check_range("the input length", workload.isl, 1, kMostTokens));
  TRY(check_range("the output length", workload.osl, 1, kMostTokens));
  if (!(workload.random_range_ratio >= 0 && workload.random_range_ratio <= 1)) {
    return fail("the range ratio must be from 0 to 1, not {}", workload.random_range_ratio);
  }
  if (workload.prompt_mode == plan::PromptMode::ids)
    TRY(check_range("the vocabulary size", workload.vocab_size, 1, kMostTokens));
  return {};
}

Result<> check_connection_limits(int streams) {
  if (const std::size_t limit = raise_descriptor_limit(); limit < streams + kOtherDescriptors) {
    return fail("a concurrency of {} needs {} open files, and the hard limit is {}", streams,
                streams + kOtherDescriptors, limit)
        .help("raise `ulimit -Hn`; under Slurm, see PropagateResourceLimits");
  }
  const std::string range = read_part("/proc/sys/net/ipv4/ip_local_port_range", 0, 64);
  const auto bounds = split_blanks(range);
  if (bounds.size() != 2) return {};
  const auto ports = parse_integer(bounds[1]).value_or(0) - parse_integer(bounds[0]).value_or(0) + 1;
  if (ports >= streams) return {};
  return fail("a concurrency of {} needs as many local ports, and this host has {}", streams, ports)
      .help("widen the sysctl net.ipv4.ip_local_port_range");
}

Result<> check_memory(const plan::Benchmark& benchmark) {
  // The time and the text of every chunk are kept until a point's result is written.
  constexpr double kBytesPerRequest = 300;
  constexpr double kBytesPerToken = 20;
  const plan::Workload& workload = benchmark.load;
  const double requests = static_cast<double>(benchmark.highest_concurrency()) *
                          std::max(workload.num_prompts_mult, workload.num_warmup_mult);
  const double tokens = workload.osl * (1 + workload.random_range_ratio) / 2;
  const double needed = requests * (kBytesPerRequest + kBytesPerToken * tokens);
  const auto limit = static_cast<double>(memory_limit());
  if (needed <= limit) return {};
  return fail(
             "a point of {:.0f} requests with up to {} output tokens each needs about {:.1f} GB of memory, and this "
             "process may use {:.1f} GB",
             requests, workload.osl, needed / 1e9, limit / 1e9)
      .help("send fewer requests in a point, with a lower `num_prompts_mult`, and repeat it");
}

}  // namespace

Result<> check_benchmark(const plan::Benchmark& benchmark) {
  const plan::Workload& workload = benchmark.load;
  if (benchmark.highest_concurrency() == 0) return fail("no concurrency is given");
  for (const std::int64_t concurrency :
       benchmark.search ? std::vector{benchmark.search->low, benchmark.search->high} : benchmark.concurrencies) {
    TRY(check_range("a concurrency", concurrency, 1, kMostRequests));
    TRY(check_range("the number of measured requests", concurrency * workload.num_prompts_mult, 1, kMostRequests));
    TRY(check_range("the number of warm-up requests", concurrency * workload.num_warmup_mult, 0, kMostRequests));
  }
  if (!(workload.request_rate >= 0)) return fail("the request rate must not be negative");
  if (!(workload.stall_timeout_seconds > Seconds(0))) return fail("the stall timeout must be above 0");
  return workload.dataset_file.empty() ? check_drawn_prompts(workload) : Result<>();
}

Result<> check_runnable(const plan::Benchmark& benchmark) {
  TRY(check_benchmark(benchmark));
  TRY(check_connection_limits(benchmark.highest_concurrency()));
  return check_memory(benchmark);
}

}  // namespace srtctl::bench
