#include "srtctl/bench/aggregate.hpp"

#include "srtctl/record/result.hpp"

namespace srtctl::bench {
namespace {

/// Reads on after a mistake, so that all are reported together.
class Variables {
 public:
  explicit Variables(const TextMap& environment) : environment_(environment) {}

  std::string optional(const std::string& name) const { return environment_.get(name); }
  bool is_true(const std::string& name) const { return to_lower(optional(name)) == "true"; }

  std::string text(const std::string& name) {
    if (!environment_.contains(name)) complain(name + " is not set");
    return optional(name);
  }

  std::int64_t count(const std::string& name, std::int64_t least = 0) {
    const auto value = parse_integer(trim(text(name)));
    if (value >= least) return *value;
    if (environment_.contains(name)) complain(fmt::format("{} must be a whole number of at least {}", name, least));
    return 1;
  }

  std::int64_t size(const std::string& name) { return optional(name).empty() ? 1 : count(name, 1); }
  void complain(std::string mistake) { mistakes_.push_back(std::move(mistake)); }
  const Words& mistakes() const { return mistakes_; }

 private:
  const TextMap& environment_;
  Words mistakes_;
};

/// What the total, output and input throughputs are divided by.
struct GpuDivisors {
  std::int64_t total;
  std::int64_t output;
  std::int64_t input;
};

Json::Object common_keys(const Json& result, Variables& variables) {
  Json::Object keys = {{"hw", variables.text("RUNNER_TYPE")},
                       {"conc", result["max_concurrency"]},
                       {"image", variables.text("IMAGE")},
                       {"model", result["model_id"]},
                       {"infmax_model_prefix", variables.text("MODEL_PREFIX")},
                       {"framework", variables.text("FRAMEWORK")},
                       {"precision", variables.text("PRECISION")},
                       {"spec_decoding", variables.text("SPEC_DECODING")},
                       {"disagg", to_lower(variables.text("DISAGG")) == "true"},
                       {"recipe_fingerprint", variables.optional("RECIPE_FINGERPRINT")},
                       {"isl", variables.count("ISL")},
                       {"osl", variables.count("OSL")}};
  if (const std::string text = variables.optional("ROUTER_METADATA"); !text.empty() && text != "null") {
    const Json& router = keys["router"] = parse_json(text).value_or(Json());
    if (router.members().size() != 2 || router["name"].text().empty() || router["version"].text().empty()) {
      variables.complain("ROUTER_METADATA must be a JSON object with exactly a `name` and a `version`");
    }
  }
  if (const std::string transfer = variables.optional("KV_P2P_TRANSFER"); !transfer.empty())
    keys["kv_p2p_transfer"] = transfer;
  keys["is_multinode"] = variables.is_true("IS_MULTINODE");
  return keys;
}

GpuDivisors add_single_node_keys(Variables& variables, Json::Object& keys) {
  if (variables.is_true("DISAGG")) variables.complain("DISAGG needs IS_MULTINODE");
  const std::int64_t tp = variables.count("TP", 1);
  const std::int64_t pp = variables.size("PP_SIZE");
  const std::int64_t pcp = variables.size("PCP_SIZE");
  keys.update({{"tp", tp},
               {"pp", pp},
               {"dcp_size", variables.size("DCP_SIZE")},
               {"pcp_size", pcp},
               {"ep", variables.count("EP_SIZE")},
               {"dp_attention", variables.text("DP_ATTENTION")}});
  return {tp * pp * pcp, tp * pp * pcp, tp * pp * pcp};
}

void add_role_keys(const std::string& role, Variables& variables, Json::Object& keys) {
  const std::string prefix = to_upper(role);
  keys.update({{role + "_tp", variables.count(prefix + "_TP")},
               {role + "_pp", variables.size(prefix + "_PP_SIZE")},
               {role + "_dcp_size", variables.size(prefix + "_DCP_SIZE")},
               {role + "_pcp_size", variables.size(prefix + "_PCP_SIZE")},
               {role + "_ep", variables.count(prefix + "_EP")},
               {role + "_dp_attention", variables.text(prefix + "_DP_ATTN")},
               {role + "_num_workers", variables.count(prefix + "_NUM_WORKERS")}});
}

GpuDivisors add_multi_node_keys(Variables& variables, Json::Object& keys) {
  add_role_keys("prefill", variables, keys);
  add_role_keys("decode", variables, keys);
  const std::int64_t prefill = variables.count("PREFILL_GPUS", 1);
  const std::int64_t decode = variables.count("DECODE_GPUS");
  if (decode == 0) {
    keys.update({{"decode_tp", 0}, {"decode_ep", 0}, {"decode_pp", 1}, {"decode_dcp_size", 1}, {"decode_pcp_size", 1}});
  }
  keys.update({{"num_prefill_gpu", prefill}, {"num_decode_gpu", decode}});
  const std::string prefill_hardware = variables.optional("PREFILL_HARDWARE");
  const std::string decode_hardware = variables.optional("DECODE_HARDWARE");
  if (prefill_hardware.empty() != decode_hardware.empty()) {
    variables.complain("PREFILL_HARDWARE and DECODE_HARDWARE must be set together");
  }
  if (!prefill_hardware.empty()) keys.update({{"prefill_hw", prefill_hardware}, {"decode_hw", decode_hardware}});
  return {prefill + decode, decode == 0 ? prefill : decode, prefill};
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

Result<Json> inferencex_aggregate(const Json& result, const TextMap& environment) {
  for (const char* key : {"max_concurrency", "total_token_throughput", "output_throughput"}) {
    if (!result[key].is_number()) return fail("the result has no number `{}`", key);
  }
  if (const record::Point point = record::point_of(result); !point.valid) {
    return fail("the result is invalid: {}", join(point.reasons, ", "));
  }
  Variables variables(environment);
  Json::Object keys = common_keys(result, variables);
  const GpuDivisors gpus =
      variables.is_true("IS_MULTINODE") ? add_multi_node_keys(variables, keys) : add_single_node_keys(variables, keys);
  if (!variables.mistakes().empty()) return fail("in the environment, {}", join(variables.mistakes(), "; "));

  const double total = *result["total_token_throughput"].number();
  const double output = *result["output_throughput"].number();
  keys.update({{"tput_per_gpu", total / static_cast<double>(gpus.total)},
               {"output_tput_per_gpu", output / static_cast<double>(gpus.output)},
               {"input_tput_per_gpu", (total - output) / static_cast<double>(gpus.input)}});
  add_latency_keys(result, keys);
  if (result["simulated"] == Json(true)) keys["simulated"] = true;
  return Json(std::move(keys));
}

Result<GatheredResult> gather_for_inferencex(const Path& result, const TextMap& environment) {
  constexpr std::string_view kStart = "results_concurrency_";
  const std::string stem = result.stem();
  const auto parts = split(stem, '_');
  const bool has_roles = parts.size() == 9 && parts[5] == "ctx" && parts[7] == "gen";
  if (!stem.starts_with(kStart) || (parts.size() != 5 && !has_roles) || parts[3] != "gpus") {
    return fail("{} is not named like a result", result);
  }
  if (environment.get("RESULT_FILENAME").empty()) return fail("RESULT_FILENAME is not set");
  GatheredResult gathered{.stem = fmt::format("{}_{}_conc{}", environment.get("RESULT_FILENAME"),
                                              result.parent_path().filename(), stem.substr(kStart.size())),
                          .environment = environment};
  gathered.environment.update({{"RESULT_FILENAME", gathered.stem},
                               {"IS_MULTINODE", "true"},
                               {"PREFILL_GPUS", std::string(parts[has_roles ? 6 : 4])},
                               {"DECODE_GPUS", std::string(has_roles ? parts[8] : "0")}});
  return gathered;
}

}  // namespace srtctl::bench
