#include "srtctl/matrix/variant_match.hpp"

#include "srtctl/recipe/role.hpp"

namespace srtctl::matrix {
namespace {

const yaml::Node& engine_flag(const yaml::Node& variant, Literals spellings) {
  return recipe::flag_in(variant.at("roles.agg.args"), spellings);
}

bool is_absent_or(const yaml::Node& value, std::int64_t wanted) {
  return value.is_null() || parse_integer(value.text) == wanted;
}

bool fits_gpus(const yaml::Node& variant, const Row& row) {
  return is_absent_or(variant["roles"]["agg"]["gpus"], row.gpus());
}

bool fits_offloading(const yaml::Node& variant, const Row& row) {
  const yaml::Node& stated = variant["benchmark"]["env"]["KV_OFFLOADING"];
  return stated.is_null() || !row.is_agentic() || stated.text == row["kv-offloading"].text();
}

bool fits_engine(const yaml::Node& variant, const Row& row) {
  const std::string type = recipe::engine_named_in(variant, "");
  const recipe::EngineKind* engine = recipe::find_engine_kind(type);
  return contains(row["framework"].text(), engine ? engine->framework : type);
}

bool fits_speculation(const yaml::Node& variant, const Row& row) {
  const bool speculates = !engine_flag(variant, {"speculative-algorithm", "speculative-algo", "speculative-config",
                                                 "num-speculative-tokens"})
                               .is_null();
  return speculates == (row["spec-decoding"].text() != "none");
}

bool fits_attention(const yaml::Node& variant, const Row& row) {
  const bool splits = engine_flag(variant, {"enable-dp-attention", "enable-attention-dp"}).boolean() == true ||
                      engine_flag(variant, {"data-parallel-size", "dp-size"}).integer() > 1;
  return splits == row.is_on("dp-attn");
}

bool fits_experts(const yaml::Node& variant, const Row& row) {
  const std::int64_t wanted = row["ep"].integer().value_or(1);
  if (engine_flag(variant, {"enable-expert-parallel"}).boolean() == true) return wanted > 1;
  return engine_flag(variant, {"expert-parallel-size", "ep-size", "moe-expert-parallel-size"}).integer().value_or(1) ==
         wanted;
}

bool fits_tensor_size(const yaml::Node& variant, const Row& row) {
  // With DP attention, rows write TP x DP as `tp`.
  return row.is_on("dp-attn") ||
         is_absent_or(engine_flag(variant, {"tensor-parallel-size", "tp-size"}), row["tp"].integer().value_or(1));
}

}  // namespace

void keep_matching_variants(std::vector<yaml::Node>& variants, const Row& row) {
  std::erase_if(variants, [&](const yaml::Node& variant) {
    return !fits_gpus(variant, row) || !fits_offloading(variant, row) ||
           !is_absent_or(variant["benchmark"]["env"]["CONC"], row.concurrencies().at(0));
  });
  if (variants.size() == 1) return;
  std::erase_if(variants, [&](const yaml::Node& variant) {
    return !(
        fits_engine(variant, row) && fits_speculation(variant, row) && fits_attention(variant, row) &&
        fits_experts(variant, row) && fits_tensor_size(variant, row) &&
        is_absent_or(variant["benchmark"]["env"]["TOTAL_CPU_DRAM_GB"], row["total-cpu-dram-gb"].integer().value_or(0)));
  });
}

}  // namespace srtctl::matrix
