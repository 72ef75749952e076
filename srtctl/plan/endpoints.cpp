#include "srtctl/plan/endpoints.hpp"

#include <set>

namespace srtctl::plan {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kHostCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";

/// A piece of one of a plan's texts, with the text around it. For the value of a flag or a key, that flag or key counts
/// as the text before it.
struct Mention {
  std::string_view before;
  std::string_view text;
  std::string_view after;
};

/// Returns the replacement for a mention, or nothing to leave the mention alone.
using Rewrite = std::function<std::optional<std::string>(const Mention&)>;

std::string_view last_word(std::string_view text) { return text.substr(text.find_last_not_of(kHostCharacters) + 1); }

/// `before` ends with the name of a flag, key or variable. Returns the words of that name.
Words words_of_setting(std::string_view before) {
  const std::size_t end = before.find_last_not_of(" \t:=\"'") + 1;
  if (end == before.size()) return {};
  const std::string name = replace_all(replace_all(to_lower(last_word(before.substr(0, end))), "-", "_"), ".", "_");
  const auto words = split(name, '_');
  return {words.begin(), words.end()};
}

/// Goes through every text that the plan's programs are given, and applies a Rewrite to each run of the chosen
/// characters.
class Rewriter {
 public:
  Rewriter(std::string_view characters, Rewrite rewrite) : characters_(characters), rewrite_(std::move(rewrite)) {}

  void apply(Json& value, const std::string& lead = "") const {
    if (value.is_string()) value = rewritten(lead, value.text());
    if (value.is_integer() && value.integer())
      value = parse_integer(rewritten(lead, text_or_json(value))).value_or(*value.integer());
    if (value.is_object()) {
      for (auto& [key, member] : value.edit_members()) apply(member, key + "=");
    }
    if (!value.is_array()) return;
    std::string previous = lead;
    for (Json& item : value.edit_items()) {
      const std::string next = item.is_string() ? item.text() + " " : lead;
      apply(item, std::exchange(previous, next));
    }
  }

  void apply_to_members(Json& object, std::initializer_list<std::string_view> keys) const {
    for (auto& [key, member] : object.edit_members()) {
      if (is_one_of(key, keys)) apply(member);
    }
  }

  void apply_to_commands(Json& step) const { apply_to_members(step, {"argv", "before", "env", "preamble"}); }

 private:
  std::string rewritten(const std::string& lead, const std::string& value) const {
    const std::string whole = lead + value;
    const std::string_view text = whole;
    std::string out;
    std::size_t done = lead.size();
    for (std::size_t start = 0; (start = text.find_first_of(characters_, done)) != std::string_view::npos;) {
      const std::size_t end = std::min(text.find_first_not_of(characters_, start), text.size());
      const Mention mention{text.substr(0, start), text.substr(start, end - start), text.substr(end)};
      out.append(text.substr(done, start - done)).append(rewrite_(mention).value_or(std::string(mention.text)));
      done = end;
    }
    return out.append(text.substr(done));
  }

  std::string_view characters_;
  Rewrite rewrite_;
};

/// Whether the host at the end of `text` may be one of the job's nodes. A reference, a variable and an empty host all
/// count as such.
bool ends_with_own_host(std::string_view text, const Plan& plan) {
  const std::string_view host = last_word(text);
  text.remove_suffix(host.size());
  if (host.empty()) return !text.ends_with('"') && !text.ends_with('\'');
  return text.ends_with('$') || is_one_of(host, {"localhost", "127.0.0.1", "0.0.0.0"}) ||
         std::ranges::any_of(plan.hosts, [&](const Host& own) { return host == own.name || host == own.address; });
}

bool is_port_of_the_job(const Mention& number, const Plan& plan) {
  const std::string_view before = number.before;
  if (!number.after.empty() && contains(kHostCharacters, number.after.substr(0, 1))) return false;
  if (before.ends_with("⟦port")) return true;
  if (before.ends_with(':') && ends_with_own_host(before.substr(0, before.size() - 1), plan)) return true;
  const Words setting = words_of_setting(before);
  if (has(setting, "port") || setting == Words{"listen"}) return true;
  // Routers take a worker's second port as the word after its URL.
  const std::size_t colon = before.find_last_not_of(kDigits, before.size() - 2);
  return before.starts_with("http") && before.ends_with(' ') && before[colon] == ':' &&
         ends_with_own_host(before.substr(0, colon), plan);
}

/// `change` gives a port's new number.
Rewriter port_rewriter(const Plan& plan, const std::function<int(int)>& change) {
  return {kDigits, [&plan, change](const Mention& number) -> std::optional<std::string> {
            if (number.text.size() > 5 || number.text.starts_with('0') || !is_port_of_the_job(number, plan))
              return std::nullopt;
            return std::to_string(change(static_cast<int>(*parse_integer(number.text))));
          }};
}

bool is_connected_to(const Mention& name) {
  if (name.before.ends_with("://") || name.before.ends_with('@')) return true;
  if (name.after.size() > 1 && name.after[0] == ':' && contains("0123456789$⟦", name.after.substr(1, 1))) return true;
  return std::ranges::any_of(words_of_setting(name.before), [](const std::string& word) {
    return is_one_of(word, {"addr", "address", "endpoint", "host", "ip", "leader", "master", "server"});
  });
}

/// `change` returns the replacement for a node's name.
Plan with_names_changed(const Plan& plan, const std::function<std::string(const std::string&)>& change) {
  const Rewriter rewriter(kHostCharacters, [&](const Mention& word) -> std::optional<std::string> {
    if (!plan.find_host(word.text) || !is_connected_to(word)) return std::nullopt;
    return change(std::string(word.text));
  });
  Json json = to_json(plan);
  for (Json& step : json.edit_members()["steps"].edit_items()) rewriter.apply_to_commands(step);
  rewriter.apply_to_members(json, {"file_texts", "files"});
  return plan_from_json(json).value();
}

}  // namespace

std::string port_reference(int port) { return fmt::format("⟦port{}⟧", port); }

std::vector<int> movable_ports(const Plan& plan) {
  std::set<int> told;
  const Rewriter noting = port_rewriter(plan, [&](int port) { return *told.insert(port).first; });
  Json json = to_json(plan);
  noting.apply_to_members(json, {"file_texts"});
  const std::set<int> in_files = told;

  std::set<int> movable;
  std::set<int> fixed;
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    told = in_files;
    noting.apply_to_commands(json.edit_members()["steps"].edit_items()[index]);
    // A simulated program reads its ports from the plan.
    for (const auto& [purpose, port] : plan.steps[index].ports)
      (plan.simulated || told.contains(port) ? movable : fixed).insert(port);
    movable.insert(plan.steps[index].other_ports.begin(), plan.steps[index].other_ports.end());
  }
  std::erase_if(movable, [&](int port) { return port == 0 || fixed.contains(port); });
  return {movable.begin(), movable.end()};
}

Plan with_ports_shifted(const Plan& plan, int shift) {
  if (shift == 0) return plan;
  const std::vector<int> movable = movable_ports(plan);
  const auto shifted = [&](int port) { return has(movable, port) ? port + shift : port; };
  const Rewriter rewriter = port_rewriter(plan, shifted);
  Json json = to_json(plan);
  for (auto& [key, member] : json.edit_members()) {
    // The excepted keys describe the site and the recipe, and not what runs.
    if (!is_one_of(key, {"site", "sbatch", "metadata", "identity"})) rewriter.apply(member);
  }
  Plan moved = plan_from_json(json).value();
  for (std::size_t index = 0; index < plan.steps.size(); ++index) {
    for (const auto& [purpose, port] : plan.steps[index].ports) moved.steps[index].ports[purpose] = shifted(port);
    std::ranges::transform(plan.steps[index].other_ports, moved.steps[index].other_ports.begin(), shifted);
  }
  return moved;
}

Words names_connected_to(const Plan& plan) {
  Words names;
  with_names_changed(plan, [&](const std::string& name) {
    add_once(names, name);
    return name;
  });
  return names;
}

Plan with_addresses_for_names(const Plan& plan, const TextMap& addresses) {
  if (addresses.empty()) return plan;
  return with_names_changed(plan, [&](const std::string& name) { return addresses.get(name, name); });
}

}  // namespace srtctl::plan
