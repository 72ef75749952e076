#include "srtctl/plan/references.hpp"

#include <arpa/inet.h>

namespace srtctl::plan {
namespace {

constexpr std::string_view kOpen = "⟦";
constexpr std::string_view kClose = "⟧";

std::optional<std::string_view> referent(std::string_view name, std::string_view job_id,
                                         const std::vector<Host>& hosts) {
  if (name == "job") return job_id;
  // A port is resolved only once the addresses are known, because the ports may move until then.
  if (name.starts_with("port") && !hosts.empty() && !hosts[0].address.starts_with(kOpen)) return name.substr(4);
  const bool is_name = name.starts_with("node");
  if (!is_name && !name.starts_with("ip")) return std::nullopt;
  const auto position = parse_integer(name.substr(is_name ? 4 : 2));
  if (!position || *position < 0 || *position >= std::ssize(hosts)) return std::nullopt;
  return is_name ? hosts[*position].name : hosts[*position].address;
}

bool is_ip_address(const std::string& text) {
  in6_addr parsed{};
  return inet_pton(AF_INET, text.c_str(), &parsed) == 1 || inet_pton(AF_INET6, text.c_str(), &parsed) == 1;
}

}  // namespace

Host host_reference(int position) {
  return {.name = fmt::format("{}node{}{}", kOpen, position, kClose),
          .address = fmt::format("{}ip{}{}", kOpen, position, kClose)};
}

std::string resolve_text(std::string_view text, std::string_view job_id, const std::vector<Host>& hosts) {
  constexpr std::size_t kLongestReference = 24;
  std::string out;
  for (std::size_t start = 0; (start = text.find(kOpen)) != std::string_view::npos;) {
    out += text.substr(0, start);
    text.remove_prefix(start + kOpen.size());
    const std::size_t end = text.substr(0, kLongestReference).find(kClose);
    const auto value = end == std::string_view::npos ? std::nullopt : referent(text.substr(0, end), job_id, hosts);
    out += value.value_or(kOpen);
    if (value) text.remove_prefix(end + kClose.size());
  }
  return out.append(text);
}

Plan resolve(const Plan& plan, std::string_view job_id, const std::vector<Host>& hosts) {
  Plan resolved = with_texts_changed(plan, [&](std::string& text) {
    if (contains(text, kOpen)) text = resolve_text(text, job_id, hosts);
  });
  // The URLs are sorted by address, so they can be sorted only now.
  for (Step& step : resolved.steps) {
    if (!step.params.contains("metrics_urls")) continue;
    std::ranges::sort(step.params.edit_members()["metrics_urls"].edit_items(), {}, &Json::text);
  }
  return resolved;
}

Result<std::vector<Host>> read_hosts_file(const Path& file) {
  const std::string lines = with_plain_lines(TRY(read_file(file, kMebibyte)));
  std::vector<Host> hosts;
  for (int number = 0; const std::string_view line : split_lines(lines)) {
    ++number;
    const auto words = split_blanks(line.substr(0, line.find('#')));
    if (words.empty()) continue;
    if (words.size() != 2 || !is_ip_address(std::string(words[1]))) {
      return fail("{}:{}: expected a node's name and its address, not `{}`", file, number,
                  printable(line.substr(0, 80)));
    }
    if (find_by(hosts, words[0], &Host::name))
      return fail("{}:{}: `{}` is listed twice", file, number, printable(words[0]));
    hosts.push_back({std::string(words[0]), std::string(words[1])});
  }
  if (hosts.empty()) return fail("{} lists no node", file);
  return hosts;
}

}  // namespace srtctl::plan
