#include "srtctl/base/expansion.hpp"
#include "srtctl/compile/frontends/frontend.hpp"

namespace srtctl::compile {
namespace {

// nginx runs as root, because that is the container's only user. It writes only to /tmp, because the image may be
// read-only.
constexpr std::string_view kNginxConfig = R"(user root;
worker_processes auto;
{open_files}pid {scratch}.pid;
error_log stderr warn;
events {
  worker_connections 65535;
}
http {
  access_log off;
  client_max_body_size 45m;
  client_body_buffer_size 1m;
  keepalive_timeout {keepalive};
  keepalive_requests 1000000;
  client_body_temp_path {scratch}-body;
  proxy_temp_path {scratch}-proxy;
  fastcgi_temp_path {scratch}-fastcgi;
  uwsgi_temp_path {scratch}-uwsgi;
  scgi_temp_path {scratch}-scgi;
{session_map}  upstream frontends {
{servers}    keepalive 512;
    keepalive_timeout {keepalive};
  }
  server {
    listen {port} backlog=65535;
    location / {
      proxy_pass http://frontends;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_buffering off;
      proxy_read_timeout 24h;
      proxy_send_timeout 24h;
    }
  }
}
)";

constexpr int kRaisedOpenFiles = 1048576;

/// Refuses a word that could end a directive of nginx's configuration.
void check_nginx_word(Job& job, const std::string& word, std::string_view path) {
  if (!word.empty() && is_alphanumeric_or(word, "-_")) return;
  job.error(path, "bad-value", "nginx cannot take `{}` here", word);
}

void add_nginx_config(Job& job, const std::vector<int>& frontend_nodes) {
  const recipe::Frontend& given = job.recipe.frontend;
  check_nginx_word(job, given.nginx_keepalive_timeout, "frontend.nginx_keepalive_timeout");
  check_nginx_word(job, given.nginx_session_affinity_header, "frontend.nginx_session_affinity_header");
  const bool raised = given.nginx_raise_ulimit.value_or(false);
  const std::string header = to_lower(given.nginx_session_affinity_header);
  TextMap values{{"open_files", raised ? fmt::format("worker_rlimit_nofile {};\n", kRaisedOpenFiles) : ""},
                 {"scratch", "/tmp/srtctl-nginx-" + job.plan.job_id},
                 {"keepalive", given.nginx_keepalive_timeout},
                 {"port", std::to_string(kPublicPort)},
                 {"session_map", ""}};
  if (given.nginx_session_affinity) {
    values["session_map"] =
        fmt::format("  map $http_{0} $session {{\n    \"\" $request_id;\n    default $http_{0};\n  }}\n",
                    replace_all(header, "-", "_"));
    values["servers"] = "    hash $session consistent;\n";
  }
  Words upstreams;
  for (const int node : frontend_nodes) {
    // Without max_fails=0, nginx would go on avoiding a frontend that failed while it was still starting.
    values["servers"] +=
        fmt::format("    server {} max_fails=0;\n", upstreams.emplace_back(job.endpoint(node, kBalancedFrontendPort)));
  }
  job.plan.file_texts["nginx.conf"] = fill_placeholders(kNginxConfig, values);
  job.plan.files["nginx.conf"] = Json::Object{{"listen", kPublicPort},
                                              {"upstreams", upstreams},
                                              {"keepalive_timeout", given.nginx_keepalive_timeout},
                                              {"affinity_header", given.nginx_session_affinity ? Json(header) : Json()},
                                              {"raise_ulimit", raised}};
}

}  // namespace

plan::Step nginx_step(Job& job, const std::vector<int>& frontend_nodes) {
  const recipe::Frontend& given = job.recipe.frontend;
  add_nginx_config(job, frontend_nodes);
  plan::Step step = job.container_step("nginx", plan::StepKind::proxy, "nginx", job.layout.head);
  step.image = job.use_image(given.nginx_container, job.recipe.at("frontend.nginx_container"));
  step.ports["http"] = kPublicPort;
  // Only pyxis needs this. Under Apptainer, the user owns the image's files already.
  if (job.plan.site.container_runtime == plan::ContainerRuntime::pyxis) step.srun_options["container-remap-root"] = "";
  step.shell = given.nginx_raise_ulimit.value_or(false);
  step.preamble = step.shell ? fmt::format("ulimit -n {}", kRaisedOpenFiles) : "";
  step.argv = {"nginx", "-c", job.path("/logs/nginx.conf"), "-g", "daemon off;"};
  step.log = job.name_of(job.layout.head) + "_nginx.out";
  return step;
}

}  // namespace srtctl::compile
