#pragma once

// How InferenceX's matrix lists a benchmark. The labels only name and describe exported results. No figure is computed
// from them, because they are the caller's claim and may differ from what ran.

#include <string>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::plan {

/// The workers of one role, and their sizes of parallelism.
struct WorkerLabels {
  int workers = 1;
  int tp = 0;
  int pp = 1;
  int dcp = 1;
  int pcp = 1;
  int ep = 0;
  std::string dp_attention;
  std::string hardware;

  std::int64_t gpus() const { return std::int64_t{workers} * tp * pp * pcp; }
};
BOOST_DESCRIBE_STRUCT(WorkerLabels, (), (workers, tp, pp, dcp, pcp, ep, dp_attention, hardware))

struct Labels {
  std::string result_name;  // What the names of exported files start with.
  std::string runner;
  std::string image;
  std::string model_prefix;
  std::string framework;
  std::string precision;
  std::string spec_decoding;
  std::string recipe_fingerprint;
  std::string kv_transfer;
  Json router;
  int isl = 0;
  int osl = 0;
  bool disaggregated = false;
  bool multinode = false;
  WorkerLabels prefill;  // Also describes aggregated workers.
  WorkerLabels decode;
  std::string power_producer;  // The commit that must have written the power package; empty for any.
  Words mistakes;  // What the caller left out or got wrong. If there is any mistake, no aggregate can be written.
};
BOOST_DESCRIBE_STRUCT(Labels, (),
                      (result_name, runner, image, model_prefix, framework, precision, spec_decoding,
                       recipe_fingerprint, kv_transfer, router, isl, osl, disaggregated, multinode, prefill, decode,
                       power_producer, mistakes))

}  // namespace srtctl::plan
