#include "srtctl/job/secret_mask.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/yaml/write.hpp"

namespace srtctl::job {
namespace {

/// Names with their values, each of which is a credential or has one inside it. A name may occur several times.
using Credentials = std::vector<std::pair<std::string, std::string>>;

void note_if_secret(std::string_view name, std::string_view value, Credentials& found) {
  if (holds_secret(name, value)) found.emplace_back(name, value);
}

void search_tree(const yaml::Node& node, Credentials& found) {
  if (node.is_scalar()) note_if_secret(node.key, node.text, found);
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    search_tree(node.children[i], found);
    // In a list of arguments, a value follows its flag.
    if (i > 0 && node.is_list() && node.children[i - 1].text.starts_with("--"))
      note_if_secret(node.children[i - 1].text, node.children[i].text, found);
  }
}

/// Returns whether anything was masked.
bool mask_tree(yaml::Node& node, const Secrets& secrets) {
  bool changed = false;
  if (node.is_text() || (node.is_scalar() && is_secret_name(node.key))) {
    std::string masked = secrets.apply(node.text);
    changed = masked != node.text;
    if (changed) node.assign(yaml::make_text(std::move(masked), node.span));
  }
  for (yaml::Node& child : node.children) changed = mask_tree(child, secrets) || changed;
  return changed;
}

std::optional<yaml::Document> parse_recipe_copy(const std::string& text) {
  Diagnostics ignored;
  return yaml::parse({"config.yaml", text}, ignored);
}

/// All jobs of a sweep have the same recipe, and parsing it takes longer than all else that a mask does. So the results
/// for the last few recipes are kept.
const Credentials& credentials_in_recipe(const std::string& yaml) {
  constexpr std::size_t kMostRecipesKept = 16;
  thread_local OrderedMap<Credentials> kept;
  if (const Credentials* known = kept.find(yaml)) return *known;
  Credentials found;
  if (const auto document = parse_recipe_copy(yaml)) search_tree(document->root, found);
  // A credential that was commented out is still a secret.
  for (const std::string_view line : split_lines(yaml)) {
    if (const std::size_t mark = line.find('#'); mark != std::string_view::npos)
      note_if_secret("", line.substr(mark), found);
  }
  if (kept.size() == kMostRecipesKept) kept = {};
  return kept.append(yaml, std::move(found));
}

}  // namespace

SecretMask::SecretMask(const plan::Plan& plan) {
  learn_from(current_environment());
  learn_from(plan.environment);
  for (const TextMap& directives : plan.sbatch) learn_from(directives.get("export"));
  for (const plan::Step& step : plan.steps) {
    learn_from(step.env);
    learn_from(step.preamble + "\n" + step.srun_options.get("export"));
    for (std::size_t i = 0; i < step.argv.size(); ++i) {
      learn(i > 0 && step.argv[i - 1].starts_with("--") ? step.argv[i - 1] : "", step.argv[i]);
    }
  }
  for (const auto& [name, text] : plan.file_texts) learn_from(text);
  for (const std::string& url : plan.site.status_endpoints) learn_from(url);
}

SecretMask::SecretMask(const plan::Plan& plan, const record::JobDirectory& job) : SecretMask(plan) {
  learn_from_recipe(read_file(job.unmasked_config()).value_or(read_file(job.config()).value_or("")));
  learn_from(read_json_file(job.inherited_secrets()).and_then(record_from_json<TextMap>).value_or(TextMap{}));
}

void SecretMask::learn_from_recipe(const std::string& yaml) {
  for (const auto& [name, value] : credentials_in_recipe(yaml)) learn(name, value);
}

std::string SecretMask::apply_to_recipe(const std::string& yaml) const {
  if (is_empty()) return yaml;
  auto document = parse_recipe_copy(yaml);
  if (!document) return apply(yaml);
  yaml::Node tree = document->root;
  const std::string text = mask_tree(tree, *this) ? yaml::write(tree, *document) : yaml;
  std::string masked;
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t mark = std::min(line.find('#'), line.size());
    masked.append(line.substr(0, mark)).append(apply(line.substr(mark))).append("\n");
  }
  masked.pop_back();
  return masked;
}

Json SecretMask::apply_to_json(Json value) const {
  if (!is_empty()) change_texts(value, [this](std::string& text) { text = apply(text); });
  return value;
}

Result<> SecretMask::close_logs(const record::JobDirectory& job) const {
  if (is_empty()) return {};
  // Store the inherited secrets. If the supervisor dies, the logs are masked by a command that may not have the
  // supervisor's variables.
  TextMap inherited;
  for (const auto& [name, value] : current_environment()) {
    if (holds_secret(name, value)) inherited.append(name, value);
  }
  TRY(write_file(job.inherited_secrets(), dump_json(record_to_json(inherited)), 0600));
  using std::filesystem::perms;
  std::error_code error;
  std::filesystem::permissions(job.logs(), perms::group_all | perms::others_all, std::filesystem::perm_options::remove,
                               error);
  if (error) return fail("cannot close {} to other users: {}", job.logs(), error.message());
  return {};
}

Result<> SecretMask::mask_and_open_logs(const record::JobDirectory& job) const {
  if (!path_exists(job.inherited_secrets())) return {};
  TRY(overwrite_below(job.logs()));
  // Restore the permissions from the job's directory, because `logs/` was created with the same ones.
  std::error_code error;
  std::filesystem::permissions(job.logs(), std::filesystem::status(job.root, error).permissions(), error);
  if (!error) std::filesystem::remove(job.inherited_secrets(), error);
  if (error) return fail("cannot open {} to other users: {}", job.logs(), error.message());
  return {};
}

plan::Plan SecretMask::apply(plan::Plan plan) const {
  if (is_empty()) return plan;
  // Mask only the fields that hold users' values. A secret that equals one of our own words must not corrupt the plan.
  const auto mask = [this](std::string& text) { text = apply(text); };
  const auto mask_map = [&](TextMap& map) {
    for (auto& [name, value] : map) mask(value);
  };
  const auto mask_words = [&](Words& words) { std::ranges::for_each(words, mask); };
  mask_map(plan.environment);
  mask_map(plan.file_texts);
  mask_words(plan.site.status_endpoints);
  change_texts(plan.metadata, mask);
  change_texts(plan.identity, mask);
  std::ranges::for_each(plan.sbatch, mask_map);
  for (auto& [name, content] : plan.files) change_texts(content, mask);
  for (plan::Step& step : plan.steps) {
    mask_map(step.env);
    mask_map(step.srun_options);
    mask_words(step.argv);
    std::ranges::for_each(step.before, mask_words);
    mask(step.preamble);
    change_texts(step.params, mask);
    change_texts(step.dynamo, mask);
  }
  return plan;
}

}  // namespace srtctl::job
