#include "srtctl/launch/refusals.hpp"

#include "srtctl/base/secrets.hpp"
#include "srtctl/launch/slurm_environment.hpp"

namespace srtctl::launch {
namespace {

struct KnownRefusal {
  std::string_view sign;     // In lower case.
  std::string_view options;  // Separated by blanks.
  std::string_view advice;
};

constexpr std::string_view kStaleNames = "compare the names with `sinfo --Node`; one may have left the cluster";
constexpr std::string_view kOverTheLimit = "the job asks for more, or for less, than this account may run";

constexpr KnownRefusal kKnownRefusals[] = {
    {"--segment", "segment",
     "this Slurm is older than 24.05; set `use_segment_sbatch_directive: false` in the cluster file"},
    {"invalid account", "account partition", ""},
    {"invalid partition", "partition", "`srtctl init` writes a cluster file from what sinfo shows"},
    {"permitted to use this partition", "partition account", ""},
    {"invalid qos", "qos", ""},
    {"invalid node name", "exclude nodelist", kStaleNames},
    {"invalid feature", "constraint prefer", ""},
    {"generic resource", "gpus-per-node gres",
     "if this cluster does not schedule GPUs, set `use_gpus_per_node_directive: false`"},
    {"time limit is invalid", "time partition", ""},
    {"walldurationperjob", "time qos", kOverTheLimit},
    {"nodeperjob", "nodes qos", kOverTheLimit},
    {"gresperjob", "nodes gpus-per-node gres qos", kOverTheLimit},
    {"mingres", "gpus-per-node gres qos", kOverTheLimit},
    {"node count specification", "nodes partition", ""},
    {"memory specification", "mem mem-per-cpu mem-per-gpu", ""},
    {"node configuration", "partition nodes gpus-per-node gres cpus-per-task mem constraint exclude nodelist",
     "no nodes have what the job asks for; compare `srtctl dry-run` with `sinfo`"},
    {"accounting/qos policy", "account qos time nodes gpus-per-node gres", kOverTheLimit},
};

/// A wrapper may print before and after the id, and may drop `--parsable`.
std::optional<Accepted> accepted_in(std::string_view out) {
  constexpr std::string_view kProse = "Submitted batch job ";
  std::optional<Accepted> found;
  for (const std::string_view line : split_lines(out)) {
    if (const std::size_t at = line.find(kProse); at != std::string_view::npos) {
      const auto words = split_blanks(line.substr(at + kProse.size()));
      const bool names_cluster = words.size() > 3 && words[2] == "cluster";
      if (!words.empty() && parse_integer(words[0]))
        return Accepted{std::string(words[0]), std::string(names_cluster ? words[3] : "")};
    } else if (const auto parts = split(trim(line), ';'); parts.size() <= 2 && parse_integer(parts[0]) > 0) {
      found = {std::string(parts[0]), std::string(parts.size() > 1 ? parts[1] : "")};
    }
  }
  return found;
}

std::string words_of_sbatch(const process::Output& sbatch) {
  Words said;
  for (const std::string* stream : {&sbatch.err, &sbatch.out}) {
    for (const std::string_view line : split_lines(*stream)) {
      const std::string text(trim(replace_all(replace_all(line, "sbatch: ", ""), "error: ", "")));
      if (!text.empty() && !text.starts_with("Try \"sbatch")) add_once(said, printable(text));
    }
  }
  if (sbatch.timed_out) said.emplace_back("sbatch timed out");
  if (said.empty()) return sbatch.exit.ok() ? "it gave no job id" : "it " + sbatch.exit.describe();
  return join(said, "; ");
}

Refusal::Kind kind_of_refusal(const std::string& said) {
  if (is_controller_trouble(said)) return Refusal::Kind::no_answer;
  if (contains_any(said, {"MaxSubmit", "SubmitJob"})) return Refusal::Kind::queue_full;
  // If Slurm names the limit that was exceeded, the name starts with one of these texts.
  const bool names_limit = contains_any(said, {"QOSM", "QOSGrp", "Assoc"});
  return contains(said, "accounting/QOS policy") && !names_limit ? Refusal::Kind::policy : Refusal::Kind::of_the_job;
}

/// Finds the options whose name or value occurs as a word in a site's own message.
Words options_named_in(std::string lower, const TextMap& options) {
  std::ranges::replace_if(lower, [](char c) { return contains("'\"`=,.;:()[]", {&c, 1}); }, ' ');
  const auto words = split_blanks(lower);
  Words named;
  for (const auto& [name, value] : options) {
    const bool has_value = value.size() > 2 && name != "job-name" && has(words, to_lower(value));
    if (has_value || has(words, name) || has(words, "--" + name)) named.push_back(name);
  }
  return named;
}

std::string place_of_setting(const std::string& option) {
  static const TextMap kKeys{{"account", "account"}, {"partition", "partition"}, {"time", "time_limit"}};
  if (const std::string* key = kKeys.find(option))
    return fmt::format("`slurm.{0}` in the recipe, or `default_{0}` in the cluster file", *key);
  if (is_one_of(option, {"nodes", "gpus-per-node"})) return "the recipe's `resources` and `roles`";
  return "`sbatch_directives` in the recipe, or `default_sbatch_directives` in the cluster file";
}

/// Adds to the refusal which of sbatch's settings it is about, and where the user made those settings.
void explain(Refusal& refusal, const TextMap& directives, const TextMap& environment) {
  TextMap options = directives;
  TextMap shown;
  for (const auto& [name, value] : directives) shown[name] = "--" + name + (value.empty() ? "" : "=" + value);
  for (const auto& [variable, value] : environment) {
    const std::string option = option_set_by(variable);
    if (option.empty()) continue;
    options[option] = value;
    shown[option] = fmt::format("{}={} in the environment", variable, value);
  }

  const std::string lower = to_lower(refusal.said);
  const auto* known = find_where(kKnownRefusals, [&](const KnownRefusal& row) { return contains(lower, row.sign); });
  Words advice;
  if (!known) {
    refusal.blamed = options_named_in(lower, options);
  } else {
    for (const std::string_view option : split_blanks(known->options)) refusal.blamed.emplace_back(option);
    if (!known->advice.empty()) advice.emplace_back(known->advice);
  }

  Words settings;
  for (const auto& [name, text] : shown) {
    const bool is_ours = is_one_of(name, {"job-name", "output", "ntasks", "ntasks-per-node"});
    if (refusal.blamed.empty() ? is_ours : !has(refusal.blamed, name)) continue;
    Secrets secrets;
    secrets.learn_from(text);
    settings.push_back(printable(secrets.apply(text)));
    if (!refusal.blamed.empty() && directives.contains(name)) add_once(advice, "see " + place_of_setting(name));
  }
  if (!settings.empty()) refusal.error.message += fmt::format(" (it has {})", join(settings, ", "));
  refusal.error.help = join(advice, "; ");
}

}  // namespace

Answer read_answer(const process::Output& sbatch, const TextMap& directives, const TextMap& environment) {
  if (auto accepted = sbatch.exit.ok() ? accepted_in(sbatch.out) : std::nullopt) return *std::move(accepted);
  Refusal refusal{.said = words_of_sbatch(sbatch)};
  refusal.kind = kind_of_refusal(refusal.said);
  refusal.error.message = "sbatch refused the job: " + refusal.said;
  if (refusal.kind == Refusal::Kind::of_the_job || refusal.kind == Refusal::Kind::policy)
    explain(refusal, directives, environment);
  return tl::unexpected(std::move(refusal));
}

bool would_be_refused_alike(const Refusal& refusal, const TextMap& refused, const TextMap& other) {
  // Trust the blamed options only for these messages. The table of known refusals may lack an option, and a site's
  // message may name an option by chance.
  const bool is_sure = contains(to_lower(refusal.said), "invalid ") || contains(refusal.said, "unrecognized option");
  const auto is_alike = [&](const auto& entry) {
    const std::string& name = entry.first;
    const bool counts = is_sure && !refusal.blamed.empty() ? has(refusal.blamed, name) : name != "job-name";
    return !counts || (refused.contains(name) == other.contains(name) && refused.get(name) == other.get(name));
  };
  return std::ranges::all_of(refused, is_alike) && std::ranges::all_of(other, is_alike);
}

bool is_controller_trouble(std::string_view message) {
  return contains_any(
      message, {"timed out", "Unable to contact slurm controller", "temporarily una", "Zero Bytes were",
                "Connection re", "in standby mode", "Unexpected message received", "Communication connection failure"});
}

}  // namespace srtctl::launch
