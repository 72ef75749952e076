#include "srtctl/matrix/cluster_record.hpp"

#include "srtctl/base/shell.hpp"
#include "srtctl/cluster/image_name.hpp"
#include "srtctl/matrix/references.hpp"
#include "srtctl/yaml/reader.hpp"

namespace srtctl::matrix {
namespace {

/// Builds a cluster file's tree from the record's own nodes, so that a fault is reported where it was written.
class RecordTranslation {
 public:
  RecordTranslation(const yaml::Node& record, const Project& project, const Row& row, Diagnostics& diagnostics)
      : record_(record), project_(project), row_(row), diagnostics_(diagnostics) {}

  yaml::Node translate() {
    plain_settings();
    directives();
    models();
    containers();
    mounts();
    host_setup();
    image_cache();
    warn_of_unused();
    for (const yaml::Node& extra : profile_["extra"].children) {
      if (file_.find(extra.key))
        diagnostics_.error(extra.place(), "bad-value", "`extra` cannot set `{}`: the record does", extra.key);
      file_.set(extra.key, extra);
    }
    return std::move(file_);
  }

 private:
  static void copy(const yaml::Node& value, yaml::Node& map, std::string_view key) {
    if (!value.is_null()) map.set(key, value);
  }
  std::string in_project(const std::string& path) const { return project_.absolute_root / path; }

  void plain_settings() {
    file_.set("cluster", yaml::make_text(record_.key));
    copy(record_["gpus-per-node"], file_, "gpus_per_node");
    copy(record_["arch"], file_, "compute_arch");
    copy(slurm_["partition"], file_, "default_partition");
    copy(slurm_["account"], file_, "default_account");
    if (!row_.is_multinode()) copy(profile_["single-node-time-limit"], file_, "default_time_limit");
    copy(profile_["default-time-limit"], file_, "default_time_limit");
    copy(profile_["network-interface"], file_, "network_interface");
    copy(profile_["outputs"], file_, "output_dir");
    copy(profile_["preflight"], file_, "preflight");
  }

  void directives() {
    copy(profile_["gpus-per-node-directive"], file_, "use_gpus_per_node_directive");
    copy(row_.is_multinode() ? profile_["segment-directive"] : yaml::make_plain("false"), file_,
         "use_segment_sbatch_directive");
    copy(slurm_["exclusive"], file_, "use_exclusive_sbatch_directive");
    // A single-node row has its node and all the memory to itself, unless the record says otherwise.
    const bool is_single = !row_.is_multinode() && profile_.is_map();
    if (is_single) file_.set("use_exclusive_sbatch_directive", yaml::make_plain("true"));
    if (is_single) copy(profile_["single-node-exclusive"], file_, "use_exclusive_sbatch_directive");

    yaml::Node& given = file_.ensure_map("default_sbatch_directives");
    if (is_single && !shares_single_nodes(record_) && record_.find("available-cpu-dram-mib"))
      given.set("mem", yaml::make_text("0"));
    for (const std::string_view key : {"exclude", "cpus-per-task", "cpus-per-gpu"}) copy(slurm_[key], given, key);
    if (slurm_["exclude"].is_list()) given.set("exclude", yaml::make_text(join(texts_of(slurm_["exclude"]), ",")));
    if (slurm_["gres"].is_text() && profile_["gpus-per-node-directive"].boolean() == false) {
      const std::int64_t gpus = row_.is_multinode() ? *record_["gpus-per-node"].integer() : row_.gpus();
      given.set("gres", yaml::make_text(replace_all(slurm_["gres"].text, "{gpus}", std::to_string(gpus))));
    }
  }

  std::string volume_path(const std::string& name, Span place) {
    const yaml::Node& path = slurm_["volumes"][name]["path"];
    if (!path.is_text()) diagnostics_.error(place, "bad-value", "`slurm.volumes` gives `{}` no `path`", name);
    return path.text;
  }

  void models() {
    yaml::Node& paths = file_.ensure_map("model_paths");
    for (const yaml::Node& entry : record_["models"]["entries"].children) {
      const yaml::Node path =
          yaml::make_text(volume_path(entry["root"].text, entry.place()) + "/" + entry["dir"].text, entry.span);
      paths.set(entry.key, path);
    }
    std::vector<yaml::Node> local;
    for (const yaml::Node& volume : slurm_["volumes"].children) {
      if (volume["visibility"].text == "node-local") local.push_back(volume["path"]);
    }
    file_.set("compute_only_paths", yaml::make_list(std::move(local)));
  }

  void containers() {
    yaml::Node& aliases = file_.ensure_map("containers");
    for (const std::string& alias : texts_of(profile_["container-aliases"]))
      aliases.set(alias, yaml::make_text(cluster::pyxis_name(row_["image"].text())));
    for (const std::string& alias : texts_of(profile_["nginx-aliases"])) aliases.set(alias, yaml::make_text("nginx"));
    aliases.set("dcgm-exporter", yaml::make_text(cluster::kDcgmExporterImage));
  }

  void mounts() {
    yaml::Node& all = file_.ensure_map("default_mounts");
    const auto add_volumes = [&](const yaml::Node& targets) {
      for (const yaml::Node& target : targets.children) all.set(volume_path(target.key, target.place()), target);
    };
    add_volumes(profile_["volume-mounts"]);
    if (row_.is_agentic()) add_volumes(profile_["agentic-volume-mounts"]);
    for (const yaml::Node& target : profile_["mounts"].children) all.set(target.key, target);
    for (const yaml::Node& target : profile_["workspace-mounts"].children) all.set(in_project(target.key), target);
  }

  void host_setup() {
    yaml::Node given = profile_["host-setup"];
    replace_references(given, row_, record_, diagnostics_);
    if (!given["script"].is_text()) return;
    Words command = {"env"};
    for (const yaml::Node& variable : given["env"].children) command.push_back(variable.key + "=" + variable.text);
    append(command, {"bash", in_project(given["script"].text)});
    yaml::Node& setup =
        file_.set("default_host_setup", yaml::from_json(Json::Object{{"commands", Words{shell_join(command)}}}));
    copy(given["timeout-s"], setup, "timeout_seconds");
    copy(given["nodes"], setup, "nodes");
  }

  void image_cache() {
    const yaml::Node& squash = slurm_["squash"];
    if (!squash.is_map()) return;
    const yaml::Node& for_framework = squash["framework-dirs"][row_["framework"].text()];
    yaml::Node settings = squash;
    for (const yaml::Node* own : {&for_framework, &for_framework["model-prefixes"][row_["model-prefix"].text()]}) {
      for (const yaml::Node& member : own->children) settings.set(member.key, member);
    }
    if (settings["visibility"].text == "node-local" || settings["import"].text == "all-nodes") {
      diagnostics_.warning(squash.place(), "unused-key",
                           "images are not kept on each node's own disk; pyxis pulls them from their registries");
      return;
    }
    yaml::Node& cache = file_.ensure_map("image_cache");
    copy(settings["dir"], cache, "dir");
    copy(settings["import"], cache, "import");
    copy(settings["key-style"], cache, "key_style");
    copy(settings["lock-timeout-s"], cache, "lock_timeout_seconds");
  }

  void warn_of_unused() {
    for (const auto& [key, reason] : {std::pair{&profile_["job-tag"], "pass it with --tags"},
                                      {&profile_["shared-run-root"], "run from a folder that the nodes see"}}) {
      if (!key->is_null()) yaml::warn_unused(diagnostics_, *key).help(reason);
    }
  }

  const yaml::Node& record_;
  const Project& project_;
  const Row& row_;
  Diagnostics& diagnostics_;
  const yaml::Node& slurm_ = record_["slurm"];
  const yaml::Node& profile_ = slurm_["srt-slurm"];
  yaml::Node file_ = yaml::make_map();
};

}  // namespace

cluster::Cluster cluster_from_record(const yaml::Node& record, const Project& project, const Row& row,
                                     Diagnostics& diagnostics) {
  return cluster::read_cluster(RecordTranslation(record, project, row, diagnostics).translate(), diagnostics);
}

bool shares_single_nodes(const yaml::Node& record) {
  return record["slurm"]["srt-slurm"]["single-node-exclusive"].boolean() == false;
}

std::string checkpoint_in_record(const yaml::Node& record, const Row& row, const std::string& chosen_entry) {
  const yaml::Node& slurm = record["slurm"];
  if (!row.is_multinode() && slurm["srt-slurm"]["single-node-models"].text != "staged") return "";
  std::string path;
  for (const yaml::Node& entry : record["models"]["entries"].children) {
    const bool is_of_model = split(entry.key, '@').front() == split(row["model"].text(), '/').back();
    if (chosen_entry.empty() ? !is_of_model : entry.key != chosen_entry) continue;
    const yaml::Node& volume = slurm["volumes"][entry["root"].text];
    if (!volume["path"].is_text()) continue;
    const bool is_local = volume["visibility"].text == "node-local";
    if (path.empty() || is_local) path = volume["path"].text + "/" + entry["dir"].text;
    if (is_local) break;
  }
  return path;
}

}  // namespace srtctl::matrix
