// Any server that has OpenAI's completions API. The recipe gives its command, and srtctl fills in the placeholders.

#include "srtctl/base/expansion.hpp"
#include "srtctl/base/shell.hpp"
#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/plan/endpoints.hpp"

namespace srtctl::compile {
namespace {

/// A program and its arguments: a list of words, or a line that is split as a shell would split it.
struct CommandLine {
  Words words;

  bool read(const yaml::Node& node, yaml::Reader& reader) {
    if (!node.is_scalar()) return yaml::read_value(node, words, reader);
    const auto parts = shell_split(node.text);
    if (!parts) reader.error(node.span, "bad-value", parts.error().message);
    words = parts.value_or(Words());
    return parts.has_value();
  }

  static Json schema() { return yaml::any_of({yaml::scalar_schema("string"), yaml::schema_of<Words>()}); }
};

struct CustomSettings {
  CommandLine command;
  std::string health_path = "/v1/models";
};

TextMap custom_placeholders(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  return {{"model", job.model.for_workers()},
          {"served_name", job.served_model},
          {"host", job.address_of(process.node)},
          {"port", plan::port_reference(worker.leader().http)},
          {"gpu_count", std::to_string(worker.gpu_count())},
          {"node_count", std::to_string(worker.slots.size())},
          {"node_rank", std::to_string(process.rank)},
          {"leader_host", launch.leader_address()}};
}

/// A misspelt placeholder would reach the server unchanged. Other braces, as in JSON or `${NAME}`, are left alone.
void lint_misspelt_placeholders(const Launch& launch, std::string_view word, const TextMap& values) {
  for (std::size_t open = word.find('{'); open != std::string_view::npos; open = word.find('{', open + 1)) {
    const std::string_view name = word.substr(open + 1, word.find('}', open) - open - 1);
    const bool is_the_users = open > 0 && (word[open - 1] == '$' || word[open - 1] == '{');
    if (is_the_users || !is_variable_name(name) || values.contains(name)) continue;
    launch.job.lints
        .error(launch.job.recipe.at(launch.role.engine_path("command")), "bad-placeholder",
               "`{{{}}}` is no placeholder", name)
        .help(fmt::format("choose from {{{}}}", join(values.keys(), "}, {")));
  }
}

void lint_placeholders(const Launch& launch, const Words& command, const TextMap& values) {
  for (const std::string& word : command) lint_misspelt_placeholders(launch, word, values);
  const auto has_port = [](const std::string& text) { return contains(text, "{port}"); };
  if (std::ranges::any_of(command, has_port) || std::ranges::any_of(launch.step.env, has_port, &TextMap::Entry::second))
    return;
  launch.job.lints
      .error(launch.job.recipe.at(launch.role.engine_path("command")), "bad-placeholder",
             "the server is not told on which port to listen")
      .help("put `{port}` in the command, in the role's `args` or in its `env`");
}

void launch_custom(const Launch& launch) {
  Words command = launch.knobs.own<CustomSettings>().command.words;
  append_flags(command, launch.role.args, kFlagsAsWritten);
  const TextMap values = custom_placeholders(launch);
  if (launch.is_first_of_role()) lint_placeholders(launch, command, values);
  for (const std::string& word : command) launch.step.argv.push_back(fill_placeholders(word, values));
  for (auto& [name, value] : launch.step.env) value = fill_placeholders(value, values);
}

void custom_fields(recipe::Engine& knobs, yaml::Fields& table) {
  knobs.add_served_model_name(table);
  auto& own = knobs.own_settings.emplace<CustomSettings>();
  table.add("command", own.command,
            "custom: the server's command, with `{model}`, `{host}`, `{port}` and `{served_name}`.");
  table.add("health_path", own.health_path, "custom: the path that answers 200 once the server is up.");
}

void check_custom(const recipe::Recipe& recipe, const recipe::Role& role, Diagnostics& diagnostics) {
  const auto& own = recipe.engine_of(role).own<CustomSettings>();
  if (own.command.words.empty()) {
    diagnostics.error(recipe.at(role.engine_path("command")), "missing-field", "a `custom` engine needs `command`")
        .help("see `srtctl example llamacpp-cpu`");
  }
  if (!own.health_path.starts_with('/') || contains(own.health_path, " ") ||
      printable(own.health_path) != own.health_path) {
    diagnostics.error(recipe.at(role.engine_path("health_path")), "bad-value",
                      "`health_path` must be the path of a URL, such as `/health`");
  }
  if (role.name != "agg") {
    diagnostics.error(recipe.at(role.path("workers")), "conflicting-keys", "a `custom` engine has only agg workers");
  }
  if (is_one_of(recipe.profiling.type, {"torch", "nsys"})) {
    diagnostics
        .error(recipe.at("profiling.type"), "bad-profiling", "`{}` cannot ask a `custom` engine to start a profile",
               recipe.profiling.type)
        .help("use `nsys-time`");
  }
}

}  // namespace

extern constexpr Engine kCustomEngine{
    .kind = {.type = "custom",
             .frontends = "direct smg",
             .default_frontend = "direct",
             .fields = custom_fields,
             .check = check_custom,
             .runs_without_gpus = true,
             .speculation = {sglang_draft}},
    .launch = launch_custom,
    .served_name_arg = [](const recipe::Recipe&) { return std::string_view(); },
    .lists_models = false,
    .health_path = [](const recipe::Engine& knobs) { return knobs.own<CustomSettings>().health_path; },
    .request_gauges =
        "llamacpp:requests_processing llamacpp:requests_deferred vllm:num_requests_running vllm:num_requests_waiting "
        "sglang:num_running_reqs sglang:num_queue_reqs"};

}  // namespace srtctl::compile
