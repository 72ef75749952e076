#include "srtctl/base/compression.hpp"
#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/job/secret_mask.hpp"
#include "srtctl/plan/references.hpp"

namespace srtctl::cli {
namespace {

Json rejected_plan(const std::string& file, const std::string& variant, const Diagnostics& diagnostics) {
  const Diagnostic& cause = *diagnostics.first_error();
  return Json::Object{{"recipe", file},
                      {"variant", variant},
                      {"verdict", "rejected"},
                      {"reason", fmt::format("{}: {}", cause.name, cause.message)},
                      {"diagnostics", to_json(diagnostics)}};
}

Result<Json> accepted_plan(const std::string& file, const compile::Variant& variant, const std::string& job_id,
                           const std::vector<plan::Host>& hosts) {
  if (!hosts.empty() && std::ssize(hosts) < variant.plan->nodes) {
    return fail("`{}` needs {} nodes, but --hosts lists {}", variant.plan->name, variant.plan->nodes, hosts.size());
  }
  Json json = plan::to_json(plan::resolve(job::SecretMask(*variant.plan).apply(*variant.plan), job_id, hosts));
  json.edit_members().update({{"recipe", file}, {"verdict", "ok"}, {"diagnostics", to_json(variant.diagnostics)}});
  return json;
}

/// The text of `element` as it stands in an array.
std::string as_array_element(Json element, int indent) {
  Json::Array array;
  array.push_back(std::move(element));
  const std::string text = dump_json(std::move(array), {.indent = indent});
  const std::size_t bracket = indent > 0 ? 2 : 1;
  return text.substr(bracket, text.size() - 2 * bracket);
}

Result<int> run_plan(const Arguments& arguments) {
  std::vector<plan::Host> hosts;
  if (arguments.has("--hosts")) hosts = TRY(plan::read_hosts_file(arguments.text("--hosts")));
  const std::string job_id =
      arguments.has("--job-id") ? arguments.text("--job-id") : std::string(plan::kJobIdReference);
  const int indent = arguments.has("--json") ? 0 : 2;
  const auto packed = [&](Json plan) { return compressed(as_array_element(std::move(plan), indent)); };

  // Nothing is printed until every plan is known to be printable. Meanwhile the plans are kept compressed.
  VariantProducts<Result<std::string>> accepted;
  const auto take_plan = [&](const compile::Compilation& file, const compile::Variant& variant) {
    accepted.put(file, variant, accepted_plan(file.file, variant, job_id, hosts).map(packed));
  };
  const CompiledRecipes compiled = TRY(compile_recipes(arguments, {.take_plan = take_plan}));
  Words elements;
  for (const compile::Compilation& file : compiled.files) {
    if (file.diagnostics.has_errors()) elements.push_back(packed(rejected_plan(file.file, "", file.diagnostics)));
    for (const compile::Variant& variant : file.variants) {
      auto plan = accepted.take(file, variant);
      elements.push_back(plan ? TRY(*std::move(plan))
                              : packed(rejected_plan(file.file, variant.label, variant.diagnostics)));
    }
  }
  const std::string line_break = indent > 0 && !elements.empty() ? "\n" : "";
  const std::string comma = indent > 0 ? ",\n" : ", ";
  print("[" + line_break);
  for (std::size_t i = 0; i < elements.size(); ++i) print((i > 0 ? comma : "") + TRY(decompressed(elements[i])));
  print(line_break + "]\n");
  return compiled.has_errors ? kFailure : kSuccess;
}

const Registration kPlanCommand{
    {.name = "plan",
     .group = Group::recipes,
     .summary = "Print what each variant of a recipe would launch, as JSON",
     .details = "The output is an array with a plan for each variant. A variant that cannot run has the verdict "
                "`rejected` and a reason.",
     .examples = {"srtctl plan -f recipes/examples/sglang-dynamo-disagg.yaml --json"},
     .options =
         recipe_options({{.names = "--json", .help = "Print the JSON on one line"},
                         {.names = "--job-id", .value = "ID", .help = "Fill in this job id"},
                         {.names = "--hosts", .value = "FILE", .help = "Fill in nodes from lines of `name address`"}}),
     .run = run_plan}};

}  // namespace
}  // namespace srtctl::cli
