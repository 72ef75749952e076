#include "srtctl/compile/dynamo.hpp"

#include "srtctl/compile/versions.hpp"

namespace srtctl::compile {
namespace {

constexpr std::string_view kDynamoRepository = "https://github.com/ai-dynamo/dynamo.git";

std::string service_url(const Job& job, std::string_view type, std::string_view scheme, int port) {
  const recipe::Service* service = job.recipe.find_service(type);
  if (service && !service->external.empty()) {
    return contains(service->external, "://") ? service->external : fmt::format("{}://{}", scheme, service->external);
  }
  const bool on_head = service && service->placement.node == "head";
  return fmt::format("{}://{}:{}", scheme, job.name_of(on_head ? job.layout.head : job.layout.infra), port);
}

/// The install script adds NVIDIA's index to pip's own, unless this variable names another or is empty.
void choose_package_index(const Job& job, plan::Step& step) {
  constexpr std::string_view kVariable = "DYNAMO_INDEX_URL";
  // The script inherits the submitter's variables anyway. They may hold a password, so they are not copied into the
  // plan.
  if (job.variables.contains(kVariable)) return;
  if (job.variables.contains("PIP_EXTRA_INDEX_URL")) {
    step.env.set_default(kVariable, "");
  } else if (const auto& index = job.settings.cluster.dynamo_index_url) {
    step.env.set_default(kVariable, *index);
  }
}

}  // namespace

TextMap discovery_environment(const Job& job) {
  TextMap env{{"ETCD_ENDPOINTS", service_url(job, "etcd", "http", kEtcdPort)}};
  // Dynamo connects to NATS whenever this variable is set. So schema 2 sets it only if the job runs NATS.
  if (job.recipe.conventions.names_absent_nats || job.recipe.find_service("nats"))
    env["NATS_SERVER"] = service_url(job, "nats", "nats", kNatsPort);
  return env;
}

TextMap dynamo_environment(const Job& job, std::string_view component) {
  const recipe::Recipe& recipe = job.recipe;
  TextMap env = discovery_environment(job);
  env["DYN_REQUEST_PLANE"] = recipe.dynamo.request_plane;
  env["DYN_SKIP_SGLANG_LOG_FORMATTING"] = "1";
  if (!recipe.dynamo.event_plane.empty()) env["DYN_EVENT_PLANE"] = recipe.dynamo.event_plane;
  if (recipe.observability.enable_otel && !recipe.observability.otel_endpoint.empty()) {
    env.update({{"DYN_LOGGING_JSONL", "1"},
                {"OTEL_EXPORT_ENABLED", "1"},
                {"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", recipe.observability.otel_endpoint},
                {"OTEL_SERVICE_NAME", fmt::format("dynamo-{}", component)}});
  }
  return env;
}

void add_setup_script(const Job& job, plan::Step& step) {
  step.setup_script = job.setup_script();
  if (!step.setup_script.empty())
    step.before.push_back({"bash", job.script("run-setup-script.sh"), job.path("/configs"), step.setup_script});
}

void add_dynamo_install(const Job& job, plan::Step& step) {
  const recipe::Dynamo& dynamo = job.recipe.dynamo;
  if (!job.recipe.uses_dynamo() || !dynamo.install) return;
  const recipe::DynamoSource& source = dynamo.source;
  Words command{"bash", job.script("install-dynamo.sh"), job.path("/configs/dynamo-wheels")};
  const std::string repository = source.git.empty() ? std::string(kDynamoRepository) : source.git;
  if (!source.wheel.empty()) {
    step.dynamo.set("wheel", source.wheel);
    append(command, {"wheel", source.wheel});
  } else if (!source.rev.empty()) {
    const std::string& commit = source.sha.empty() ? source.rev : source.sha;
    step.dynamo.set("hash", commit);
    if (!source.patches.empty()) step.dynamo.set("cargo_patches", source.patches);
    append(command, {"source", repository, commit});
    append(command, source.patches);
  } else if (dynamo.top_of_tree) {
    step.dynamo.set("top_of_tree", true);
    append(command, {"source", repository, "HEAD"});
  } else {
    const std::string version = source.pypi.empty() ? std::string(recipe::kDefaultDynamoRelease) : source.pypi;
    step.dynamo.set("version", version);
    append(command, {"release", version});
  }
  step.before.push_back(std::move(command));
  choose_package_index(job, step);
  step.srun_options["export"] = "ALL,ENROOT_REMAP_ROOT=yes";
}

void lint_event_plane(Job& job) {
  const recipe::Recipe& recipe = job.recipe;
  if (!recipe.uses_dynamo() || recipe.find_service("nats") || !recipe.dynamo.event_plane.empty()) return;
  for (const recipe::Role* role : recipe.roles.active()) {
    const auto is_set = [&](std::string_view name) {
      return role->env.contains(name) || job.environment.contains(name);
    };
    if (is_set("DYN_EVENT_PLANE") || is_set("NATS_SERVER")) continue;
    warn_if_older(job, dynamo_version(job, *role), {{1, 3, 0}, 20260624},
                  "sends its events through NATS, which this job does not start",
                  "set `dynamo.event_plane: nats`, which starts NATS");
  }
}

}  // namespace srtctl::compile
