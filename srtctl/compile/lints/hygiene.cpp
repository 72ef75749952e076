#include "srtctl/base/secrets.hpp"
#include "srtctl/compile/lints/lints.hpp"
#include "srtctl/yaml/scalar.hpp"

namespace srtctl::compile {
namespace {

void lint_secrets(const yaml::Node& node, Diagnostics& findings) {
  if (node.is_text() && is_secret(node.key, node.text)) {
    findings
        .warning(node.place(), "literal-secret", "`{}` looks like a credential, and recipes are copied into results",
                 node.key)
        .help("export it before submitting instead: jobs inherit the environment");
  }
  for (const yaml::Node& child : node.children) lint_secrets(child, findings);
}

void lint_sudo(const recipe::Recipe& recipe, Diagnostics& findings) {
  for (const std::string_view key : {"commands", "teardown"}) {
    for (const yaml::Node& command : recipe.tree["host_setup"][key].children) {
      std::string words = command.text;
      std::ranges::replace_if(words, [](char c) { return contains(";&|(/", {&c, 1}); }, ' ');
      if (!has(split_blanks(words), "sudo")) continue;
      findings
          .warning(command.span, "host-sudo",
                   "this command changes the nodes as root, and the change can outlive the job")
          .help("site-wide commands belong in the cluster file's `default_host_setup`");
    }
  }
}

void lint_old_booleans(const yaml::Node& args, Diagnostics& findings) {
  for (const yaml::Node& arg : args.children) {
    if (arg.kind != yaml::Kind::boolean || !has_old_spelling(arg)) continue;
    findings.warning(arg.span, "ambiguous-value", "`{}` is passed on as a word, not read as a switch", arg.text)
        .help("write `true` or `false` for a switch; put quotes around a word");
  }
}

}  // namespace

void lint_image_name(const Job& job, const std::string& name, Span place) {
  const cluster::Cluster& cluster = job.settings.cluster;
  const bool launching = job.settings.purpose == Purpose::launch;
  // Without the cluster file, any name could be an alias.
  if (!launching && cluster.file.empty()) return;
  std::vector<std::string_view> aliases;
  for (const auto& [alias, image] : cluster.containers) {
    if (image == name && !name.ends_with(".sqsh")) return;
    if (alias != name) aliases.push_back(alias);
  }
  const std::string meant = name.find_first_of("/:#") == std::string::npos ? did_you_mean(name, aliases) : "";
  if (meant.empty() && !name.ends_with(".sqsh")) return;
  job.lints
      .add(launching ? Severity::error : Severity::warning, place, "image-name",
           fmt::format("`{}` is neither an alias nor a path, so pyxis would look for it in a registry", name))
      .help(meant.empty() ? "start a file's path with `/` or `./`" : meant);
}

void lint_hygiene(const recipe::Recipe& recipe, Diagnostics& findings) {
  lint_secrets(recipe.tree, findings);
  lint_sudo(recipe, findings);
  lint_old_booleans(recipe.frontend.args, findings);
  for (const recipe::Role* role : recipe.roles.active()) {
    if (recipe.engine_of(*role).kind().args_are_flags) lint_old_booleans(role->args, findings);
  }
  if (recipe.is_intact({"dynamo", "frontend"}) && recipe.uses_dynamo() && recipe.dynamo.install &&
      !recipe.dynamo.names_a_source()) {
    findings
        .warning(recipe.at(recipe.tree.find("dynamo") ? "dynamo" : "frontend.type"), "default-dynamo",
                 "Dynamo {} is installed over whatever the image has", recipe::kDefaultDynamoRelease)
        .help(fmt::format("name one in `{}`, or set `dynamo.install: false`", recipe.conventions.dynamo_source_key));
  }
}

}  // namespace srtctl::compile
