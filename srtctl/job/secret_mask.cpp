#include "srtctl/job/secret_mask.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/secrets.hpp"

namespace srtctl::job {
namespace {

constexpr std::string_view kNameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

/// The value that `rest`, which follows a name, gives to it.
std::string_view value_given_in(std::string_view rest, bool is_flag) {
  const std::size_t start = rest.find_first_not_of("\"' \t:=");
  if (start == std::string_view::npos || start == 0) return {};
  if (!is_flag && rest.substr(0, start).find_first_of(":=") == std::string_view::npos) return {};
  const char opener = rest[start - 1];
  rest.remove_prefix(start);
  const bool quoted = opener == '"' || opener == '\'';
  return rest.substr(0, quoted ? rest.find_first_of(std::string{opener, '\n'}) : rest.find_first_of(" \t\r\n,;}\"'"));
}

}  // namespace

SecretMask::SecretMask(const plan::Plan& plan) {
  learn_from(current_environment());
  learn_from(plan.environment);
  for (const TextMap& directives : plan.sbatch) learn_from(directives.get("export"));
  for (const plan::Step& step : plan.steps) {
    learn_from(step.env);
    learn_from(step.preamble + "\n" + join(step.argv, " ") + "\n" + step.srun_options.get("export"));
  }
  for (const auto& [name, text] : plan.file_texts) learn_from(text);
}

void SecretMask::learn(std::string_view name, std::string_view value) {
  if (!is_secret(name, value) || has(values_, value)) return;
  values_.emplace_back(value);
  std::ranges::sort(values_, std::greater{}, &std::string::size);
}

void SecretMask::learn_from(const TextMap& variables) {
  for (const auto& [name, value] : variables) learn(name, value);
}

void SecretMask::learn_from(std::string_view text) {
  for (std::size_t start = 0; (start = text.find_first_of(kNameCharacters)) != std::string_view::npos;) {
    const std::string_view name = text.substr(start, text.find_first_not_of(kNameCharacters, start) - start);
    text.remove_prefix(start + name.size());
    learn(name, value_given_in(text, name.starts_with("--")));
  }
}

std::string SecretMask::apply(std::string_view text) const {
  std::string masked(text);
  for (const std::string& value : values_) masked = replace_all(masked, value, "REDACTED");
  return masked;
}

plan::Plan SecretMask::apply(plan::Plan plan) const {
  if (values_.empty()) return plan;
  // Only where a user's own values go: a secret that happens to be a word of ours must not unmake the plan.
  const auto mask = [this](std::string& text) { text = apply(text); };
  const auto mask_map = [&](TextMap& map) {
    for (auto& [name, value] : map) mask(value);
  };
  const auto mask_words = [&](Words& words) { std::ranges::for_each(words, mask); };
  mask_map(plan.environment);
  mask_map(plan.file_texts);
  std::ranges::for_each(plan.sbatch, mask_map);
  for (auto& [name, content] : plan.files) change_texts(content, mask);
  for (plan::Step& step : plan.steps) {
    mask_map(step.env);
    mask_map(step.srun_options);
    mask_words(step.argv);
    std::ranges::for_each(step.before, mask_words);
    mask(step.preamble);
    change_texts(step.params, mask);
  }
  return plan;
}

}  // namespace srtctl::job
