#include "srtctl/inferencex/aggregate.hpp"

#include "srtctl/base/figures.hpp"
#include "srtctl/results/aiperf.hpp"

namespace srtctl::inferencex {
namespace {

Json::Object common_keys(const results::Point& point, const plan::Labels& labels) {
  Json::Object keys = {{"hw", labels.runner},
                       {"conc", point.concurrency},
                       {"image", labels.image},
                       {"model", point.summary["model_id"]},
                       {"infmax_model_prefix", labels.model_prefix},
                       {"framework", labels.framework},
                       {"precision", labels.precision},
                       {"spec_decoding", labels.spec_decoding},
                       {"disagg", labels.disaggregated},
                       {"recipe_fingerprint", labels.recipe_fingerprint},
                       {"isl", labels.isl},
                       {"osl", labels.osl}};
  if (!labels.router.is_null()) keys["router"] = labels.router;
  if (!labels.kv_transfer.empty()) keys["kv_p2p_transfer"] = labels.kv_transfer;
  keys["is_multinode"] = labels.multinode;
  return keys;
}

void add_worker_keys(const std::string& prefix, const plan::WorkerLabels& worker, Json::Object& keys) {
  keys.update({{prefix + "tp", worker.tp},
               {prefix + "pp", worker.pp},
               {prefix + "dcp_size", worker.dcp},
               {prefix + "pcp_size", worker.pcp},
               {prefix + "ep", worker.ep},
               {prefix + "dp_attention", worker.dp_attention}});
  if (!prefix.empty()) keys[prefix + "num_workers"] = worker.workers;
}

/// InferenceX counts the GPUs of aggregated workers as prefill GPUs.
int input_gpus(const plan::GpuCounts& gpus) { return gpus.disaggregated() ? gpus.prefill : gpus.working; }

void add_multi_node_keys(const Listing& listing, Json::Object& keys) {
  const plan::Labels& labels = listing.labels;
  const plan::WorkerLabels no_decode{.workers = labels.decode.workers, .dp_attention = labels.decode.dp_attention};
  add_worker_keys("prefill_", labels.prefill, keys);
  add_worker_keys("decode_", listing.gpus.decode > 0 ? labels.decode : no_decode, keys);
  keys.update({{"num_prefill_gpu", input_gpus(listing.gpus)}, {"num_decode_gpu", listing.gpus.decode}});
  if (labels.prefill.hardware.empty()) return;
  keys.update({{"prefill_hw", labels.prefill.hardware}, {"decode_hw", labels.decode.hardware}});
}

void add_latency_keys(const Json& result, Json::Object& keys) {
  for (const auto& [key, value] : result.members()) {
    const auto milliseconds = value.number();
    if (!milliseconds) continue;
    const std::string name = replace_all(key, "_ms", "");
    if (key.ends_with("ms")) keys[name] = *milliseconds / 1000;
    if (contains(key, "tpot"))
      keys[replace_all(name, "tpot", "intvty")] = *milliseconds == 0 ? Json() : Json(1000 / *milliseconds);
  }
}

}  // namespace

Result<Json> aggregate_of(const results::Point& point, const Listing& listing) {
  if (!point.valid) return fail("the result is invalid: {}", join(point.reasons, ", "));
  if (!point.total_tokens_per_second || !point.output_tokens_per_second) {
    return fail("the result lacks `total_token_throughput` or `output_throughput`");
  }
  const plan::Labels& labels = listing.labels;
  if (!labels.mistakes.empty()) return fail("in the environment, {}", join(labels.mistakes, "; "));
  Json::Object keys = common_keys(point, labels);
  labels.multinode ? add_multi_node_keys(listing, keys) : add_worker_keys("", labels.prefill, keys);

  const plan::GpuCounts& gpus = listing.gpus;
  const double total = *point.total_tokens_per_second;
  const double output = *point.output_tokens_per_second;
  keys.update({{"tput_per_gpu", quotient(total, gpus.working)},
               {"output_tput_per_gpu", quotient(output, gpus.decode > 0 ? gpus.decode : gpus.working)},
               {"input_tput_per_gpu", quotient(total - output, input_gpus(gpus))}});
  add_latency_keys(point.summary, keys);
  if (point.failed_requests) keys["failed_requests"] = point.failed_requests;
  if (listing.acceptance_length) keys["fixed_acceptance_length"] = listing.acceptance_length;
  if (listing.simulated || point.summary["simulated"] == Json(true)) keys["simulated"] = true;
  return Json(std::move(keys));
}

Json relabel_agentx_aggregate(Json aggregate, const Listing& listing) {
  if (listing.acceptance_length) aggregate.set("fixed_acceptance_length", listing.acceptance_length);
  const plan::GpuCounts& gpus = listing.gpus;
  if (!results::miscounted_gpus(aggregate, gpus.working)) return aggregate;
  const Json& throughput = aggregate["request_metrics"]["throughput"];
  Json per_gpu;
  for (const std::string kind : {"total", "output", "input"})
    per_gpu.set(kind + "_tput_tps", quotient(throughput[kind]["tokens_per_second"].number(), gpus.working));
  aggregate.edit_members()["request_metrics"].edit_members()["throughput"].set("per_gpu", std::move(per_gpu));
  if (aggregate.contains("num_prefill_gpu"))
    aggregate.edit_members().update({{"num_prefill_gpu", input_gpus(gpus)}, {"num_decode_gpu", gpus.decode}});
  return aggregate;
}

}  // namespace srtctl::inferencex
