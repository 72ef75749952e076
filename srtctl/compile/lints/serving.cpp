#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/lints/lints.hpp"
#include "srtctl/inferencex/acceptance.hpp"

namespace srtctl::compile {
namespace {

/// A benchmark's prompt or output length, as its key or as InferenceX's variable gives it.
const yaml::Node& stated_length(const recipe::Recipe& recipe, const recipe::Benchmark& given, std::string_view key) {
  const yaml::Node& benchmark = recipe.node_of(given);
  return given.type == "custom" ? benchmark["env"][to_upper(key)] : benchmark[key];
}

void lint_context_length(const Job& job, const recipe::Benchmark& given, const recipe::Role& role) {
  const recipe::Recipe& recipe = job.recipe;
  const Engine& engine = engine_of(recipe, role);
  const std::string_view flag = engine.kind.context_args.substr(0, engine.kind.context_args.find(' '));
  const int context = role.integer_arg({flag}).value_or(0);
  if (context <= 0) return;
  const int limit = context - engine.spare_context_tokens;
  const yaml::Node& isl = stated_length(recipe, given, "isl");
  const double prompt = parse_number(isl.text).value_or(0);
  const double output = role.name == "prefill" ? 0 : parse_number(stated_length(recipe, given, "osl").text).value_or(0);
  if (prompt + output <= limit || given.dataset_name == "custom" || job.settings.serve_only) return;
  // It is only a warning in two cases. A custom command may use its variables in any way. And the spare tokens affect
  // only the longest requests.
  const bool is_certain = given.type != "custom" && prompt + output > context;
  job.lints
      .add(is_certain ? Severity::error : Severity::warning, role.arg(flag).place(), "context-too-short",
           fmt::format(
               "{} workers take {} tokens, but requests have up to {}", role.name, limit,
               output > 0 ? fmt::format("{} + {} = {}", prompt, output, prompt + output) : fmt::format("{}", prompt)))
      .also(isl.place(), "the benchmark's lengths are set here")
      .help(engine.spare_context_tokens == 0
                ? ""
                : fmt::format("{} keeps {} tokens of its context to itself; set `{}` to at least {}", engine.kind.type,
                              engine.spare_context_tokens, flag, prompt + output + engine.spare_context_tokens));
}

void lint_batch_limit(const Job& job, const recipe::Benchmark& given, const recipe::Role& role) {
  constexpr int kFarAbove = 2;
  const std::int64_t admitted = std::int64_t{job.plan.activity.batch_limits.get(role.name)} * role.workers;
  const std::vector<int>& points = given.concurrencies.values;
  // Prefill workers are exempt, because they hold a request only for a moment.
  if (role.name == "prefill" || admitted == 0 || points.empty() || std::ranges::max(points) <= kFarAbove * admitted)
    return;
  job.lints
      .warning(job.recipe.at(given.path("concurrencies")), "batch-limit",
               "the concurrency goes up to {}, but the {} workers run at most {} requests at a time",
               std::ranges::max(points), role.name, admitted)
      .also(job.recipe.at(role.path("args")), "their batch limit is set here")
      .help("the other requests only wait, which adds to TTFT and not to throughput");
}

const yaml::Node& nested_arg(const recipe::Role& role, std::string_view path) {
  const std::size_t dot = path.find('.');
  return dot == std::string_view::npos ? role.arg(path) : role.arg(path.substr(0, dot))[path.substr(dot + 1)];
}

void lint_role_agreement(const Job& job) {
  const recipe::Recipe& recipe = job.recipe;
  const recipe::Roles& roles = recipe.roles;
  const Engine& engine = engine_of(recipe, roles.prefill);
  if (roles.prefill.workers == 0 || roles.decode.workers == 0 || &engine != &engine_of(recipe, roles.decode)) return;
  for (const std::string_view path : split_blanks(engine.shared_args)) {
    const yaml::Node& prefill = nested_arg(roles.prefill, path);
    const yaml::Node& decode = nested_arg(roles.decode, path);
    if (prefill.is_null() || decode.is_null() || word_of(prefill) == word_of(decode)) continue;
    job.lints
        .warning(decode.place(), "roles-disagree", "`{}` is {} for decode, but {} for prefill", decode.key,
                 word_of(decode), word_of(prefill))
        .also(prefill.place(), "prefill's is here")
        .help("the KV cache moves between them, so they usually must agree");
  }
}

void lint_speculation(const Job& job, const recipe::Benchmark& given) {
  const recipe::Recipe& recipe = job.recipe;
  const yaml::Node& benchmark = recipe.node_of(given);
  const yaml::Node& variable = benchmark["env"]["USE_CHAT_TEMPLATE"];
  const bool sends_ids = benchmark["prompt_mode"].text == "ids";
  if (given.use_chat_template && to_lower(variable.text) != "false" && !sends_ids) return;
  const yaml::Node& cause = sends_ids            ? benchmark["prompt_mode"]
                            : variable.is_null() ? benchmark["use_chat_template"]
                                                 : variable;
  for (const recipe::Role* role : recipe.roles.active()) {
    const yaml::Node* speculation =
        role->find_arg({"speculative-algorithm", "speculative-config", "num-speculative-tokens"});
    if (!speculation || speculation->is_null()) continue;
    job.lints
        .warning(cause.place(), "speculation-without-template",
                 "without the chat template, speculation is accepted more often than in real use")
        .also(speculation->place(), "speculation is turned on here");
    return;
  }
}

void lint_forced_acceptance(const Job& job) {
  const bool scores_answers = find_by(job.plan.benchmarks, plan::Client::eval, &plan::Benchmark::client);
  const yaml::Node* forced = scores_answers ? inferencex::find_forced_acceptance(job.recipe.tree) : nullptr;
  if (!forced) return;
  job.lints
      .error(forced->place(), "forced-acceptance",
             "`{}` makes the engine keep wrong draft tokens, so this job's accuracy score would mean nothing",
             forced->key)
      .help("take it out for the eval, as with `--unset`");
}

}  // namespace

void lint_serving(const Job& job) {
  for (const recipe::Benchmark& given : job.recipe.benchmarks) {
    for (const recipe::Role* role : job.recipe.roles.active()) {
      lint_context_length(job, given, *role);
      lint_batch_limit(job, given, *role);
    }
    lint_speculation(job, given);
  }
  lint_role_agreement(job);
  lint_forced_acceptance(job);
}

}  // namespace srtctl::compile
