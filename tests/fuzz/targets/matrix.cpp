#include "srtctl/ci/waivers.hpp"
#include "srtctl/inferencex/golden_curves.hpp"
#include "srtctl/inferencex/project_files.hpp"
#include "srtctl/matrix/evals.hpp"
#include "srtctl/matrix/expand.hpp"
#include "srtctl/matrix/table.hpp"
#include "srtctl/rows/row_jobs.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

constexpr char kBetweenFiles = '\f';

/// An input is a master config, a runner file, the recipes of one node and of several, and the files that a
/// row reads beside them: runtime settings, eval thresholds, a golden curve, the curves' identities and the project
/// file. The last part is a waiver.
Words matrix_seeds(const Path& root) {
  const auto text_of = [&](const char* name) { return read_file(root / "recipes/matrix" / name).value(); };
  const std::string others =
      fmt::format("{0}{1}{0}{2}{0}{3}", kBetweenFiles, text_of("runners.yaml"),
                  text_of("single-node/qwen3-8b/sglang.yaml"), text_of("multi-node/qwen3-8b/disagg.yaml")) +
      "\f# Settings.\nexport A='1 # 2'\nexport B=\"a b\" # c\n  export C=$A\n"
      "\fdefault: {gsm8k: 0.9}\nmodels: {toy: {gsm8k: '0.7'}}\n"
      "\fToy: {thinking_on: {1: 1.8, 2: 2.49}}\n"
      "\ftoy_mtp: {select: {model_prefixes: [toy], method: mtp, draft_family: default}}\n"
      "\frules:\n- {when: {cluster: gb*, multinode: true}, needs: {router: r}, time_limit: '90', model_entry: m}\n"
      "- {set: {roles.agg.env.A: '1'}, default: {slurm: {account: a}}, unset: [name], variables: {B: 2}}\n"
      "\fqwen3-*, agent: only a log line changes";
  const std::string agentic = R"(agent:
  {image: i, model: m, model-prefix: kimik3, precision: fp4, framework: sglang, runner: 'cluster:gb200-example',
   multinode: true, router: {name: r, version: '1'}, scenarios: {agentic-coding: [{dram-utilization: 0.8, search-space: [
    {conc-start: 8, conc-end: 32, num-nodes: 2, srt-recipe: disagg.yaml, kv-offloading: dram, kv-offload-backend: {name: c},
     worker: {tp: 4, pp: 2, ep: 1, dp-attn: false, additional-settings: [A=1]}}]}]}}
)";
  return {text_of("master.yaml") + others, agentic + others};
}

void check_matrix(std::string_view input) {
  std::vector<std::string_view> texts = split(input, kBetweenFiles);
  texts.resize(10);
  const auto files = std::make_shared<matrix::Files>([&](const Path& file) -> Result<std::string> {
    const Words names{"master.yaml",     "runners.yaml", "sglang.yaml",     "disagg.yaml", "runtime_settings.sh",
                      "thresholds.yaml", "toy_mtp.yaml", "identities.yaml", ".srtctl.yaml"};
    const auto name = std::ranges::find(names, file.filename().native());
    if (name == names.end() || texts[name - names.begin()].empty()) return fail("there is no {}", file);
    return std::string(texts[name - names.begin()]);
  });
  const auto scoring = inferencex::read_thresholds([&](const std::string&) { return std::string(texts[5]); }, "toy");
  if (scoring) {
    for (const auto& [task, threshold] : scoring->value().thresholds)
      require(threshold >= 0 && threshold <= 1, "a threshold is a share");
  }
  const auto length = inferencex::golden_length(
      {.files = files},
      {.model_prefix = "toy", .draft = {.method = "mtp", .length = 2}, .thinking_mode = "thinking_on"});
  require(!length || (*length >= 1 && *length <= 3), "an acceptance length can be reached");
  Diagnostics findings;
  const matrix::Project project = matrix::find_project(files, "/", {}, findings);
  const matrix::Matrix matrix = matrix::load_matrix(project, {"master.yaml"}, "runners.yaml", findings);
  for (const ci::Waiver& waiver : ci::read_waivers({std::string(texts[9])}, matrix, findings))
    require(!waiver.reason.empty() && !waiver.keys.empty(), "a waiver that counts has keys and a reason");
  const matrix::Rows rows = expand(matrix, matrix.entries, {}, findings);
  for (const auto evals : {matrix::Evals::marked, matrix::Evals::only, matrix::Evals::all}) {
    const matrix::Rows chosen = select_evals(rows, evals, matrix.is_later_format);
    const auto measures = [](const matrix::Row& row) { return !row.is_on("eval-only"); };
    require(std::ranges::count_if(chosen, measures) == (evals == matrix::Evals::marked ? std::ssize(rows) : 0),
            "choosing evals neither adds nor drops a throughput job");
    rows_table(trim_concurrencies(chosen, true));
  }
  if (rows.empty()) return;
  for (const matrix::Row& row : {rows.front(), rows.back()})
    rows::compile_row(matrix, row, matrix.runners.record_of(row["runner"].text()), {}, "runner",
                      rows::Extent::whole_item);
}

const Registration kMatrix("matrix", {matrix_seeds, check_matrix, 300});

}  // namespace
}  // namespace srtctl::fuzz
