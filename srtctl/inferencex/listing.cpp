#include "srtctl/inferencex/listing.hpp"

#include "srtctl/inferencex/workflow.hpp"
#include "srtctl/results/layout.hpp"

namespace srtctl::inferencex {

std::string Listing::name_of(std::string_view file) const {
  return fmt::format("{}{}", simulated ? "simulated_" : "", file);
}

std::string Listing::stem_of(const results::Point& point, bool is_alone) const {
  if (!labels.multinode && is_alone) return labels.result_name;
  // A file name has at most 255 bytes, and the workflow adds a prefix and a suffix to this name.
  const std::size_t longest = 228 - name_of("").size();
  const std::string tail = "_conc" + results::concurrency_and_gpus(point.concurrency, gpus);
  const std::size_t room = longest - std::min(longest, labels.result_name.size() + tail.size());
  return fmt::format("{}_{}{}", labels.result_name, capped_name(Path(point.result).parent_path().filename(), room),
                     tail);
}

Result<Listing> listing_of(const plan::Plan& plan, const plan::Benchmark& benchmark, plan::Labels claimed) {
  if (claimed.result_name.empty() || contains(claimed.result_name, "/")) {
    return fail("RESULT_FILENAME must be set to a file name: it names the results");
  }
  Listing listing{std::move(claimed), plan.gpus(), plan.simulated, plan.acceptance_length};
  plan::Labels& labels = listing.labels;
  const auto compare = [&](std::string_view what, std::int64_t stated, std::int64_t ran) {
    if (stated == ran || !labels.mistakes.empty()) return;
    listing.disagreements.push_back(fmt::format(
        "{} is {} in the row or the caller's variables, but {} ran; the export has {}", what, stated, ran, ran));
  };
  const plan::Workload& load = benchmark.load;
  if (load.isl > 0) compare("the input length", std::exchange(labels.isl, load.isl), load.isl);
  if (load.osl > 0) compare("the output length", std::exchange(labels.osl, load.osl), load.osl);
  const plan::GpuCounts& gpus = listing.gpus;
  if (gpus.working == 0) return listing;
  if (gpus.disaggregated()) {
    compare("the number of prefill GPUs", labels.prefill.gpus(), gpus.prefill);
    compare("the number of decode GPUs", labels.decode.gpus(), gpus.decode);
  } else {
    compare("the number of GPUs", labels.prefill.gpus() + labels.decode.gpus(), gpus.working);
  }
  return listing;
}

std::vector<results::Point> points_to_publish(const std::vector<results::Point>& points) {
  std::vector<results::Point> chosen;
  for (const results::Point& point : points) {
    if (!point.can_be_published()) continue;
    const auto rival = std::ranges::find(chosen, point.concurrency, &results::Point::concurrency);
    if (rival == chosen.end()) {
      chosen.push_back(point);
    } else if (point.gpu_watts && !rival->gpu_watts) {
      *rival = point;
    }
  }
  return chosen;
}

}  // namespace srtctl::inferencex
