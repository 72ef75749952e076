#include "srtctl/job/introductions.hpp"

#include <map>

#include "srtctl/base/json_record.hpp"

namespace srtctl::job {
namespace {

constexpr Seconds kIntroductionPatience{30};
/// In a larger job, each node tries only this many of the nodes that follow it. Every node is still tried by some
/// others.
constexpr std::size_t kMostPeers = 32;
constexpr const char* kInterfaceHelp = "set `network_interface` in the cluster file to one that connects the nodes";

}  // namespace

Introductions::Introductions(const Context& context, std::string password, OrderedMap<node::NodeReport*> reports,
                             Callback on_agreed)
    : context_(context),
      password_(std::move(password)),
      reports_(std::move(reports)),
      on_agreed_(std::move(on_agreed)) {
  if (!refuse_shared_address()) begin_round();
}

bool Introductions::refuse_shared_address() const {
  std::map<std::string_view, std::string_view> owners;
  for (const auto& [name, report] : reports_) {
    const auto [owner, is_first] = owners.emplace(report->address, name);
    if (is_first) continue;
    context_.fail({.kind = record::Fault::unreachable,
                   .summary = fmt::format("{} and {} both have the address {}", owner->second, name, report->address),
                   .help = kInterfaceHelp});
    return true;
  }
  return false;
}

int Introductions::latest_shift_index() const {
  int latest = 0;
  for (const auto& [name, report] : reports_) latest = std::max(latest, report->ports.shift_index);
  return latest;
}

std::vector<node::Peer> Introductions::peers_of(std::size_t position) const {
  std::vector<node::Peer> peers;
  for (std::size_t step = 1; step < reports_.size(); ++step) {
    const auto& [name, report] = reports_.begin()[static_cast<std::ptrdiff_t>((position + step) % reports_.size())];
    if (step <= kMostPeers || name == context_.plan.health.node)
      peers.push_back({name, report->address, report->agent_port});
  }
  return peers;
}

void Introductions::begin_round() {
  const bool is_first = rounds_++ == 0;
  const int shift_index = latest_shift_index();
  open_ = reports_.size();
  for (std::size_t position = 0; const auto& entry : reports_) {
    const node::Introduction introduction{password_, shift_index,
                                          is_first ? peers_of(position++) : std::vector<node::Peer>{}};
    const net::HttpRequest request{.url = net::http_url(entry.second->address, entry.second->agent_port, "/"),
                                   .method = "POST",
                                   .body = dump_json(record_to_json(introduction)),
                                   .timeout = kIntroductionPatience};
    context_.http.send(request, lifeline_.guard([this, &entry](const net::HttpResponse& response) {
      const auto reply = parse_json(response.body).and_then(record_from_json<node::IntroductionReply>);
      if (reply && reply->node == entry.first) {
        entry.second->ports = reply->ports;
        for (const std::string& peer : reply->unreached) broken_links_.emplace_back(entry.first, peer);
      } else {
        broken_links_.emplace_back(reports_.begin()->first, entry.first);
      }
      if (--open_ == 0) end_round();
    }));
  }
}

void Introductions::end_round() {
  if (!broken_links_.empty()) {
    std::ranges::sort(broken_links_);
    const auto& [from, to] = broken_links_.front();
    return context_.fail({.node = node_to_blame(broken_links_),
                          .kind = record::Fault::unreachable,
                          .summary = fmt::format("{} cannot reach {} at {}", from, to, reports_.get(to)->address),
                          .retry = record::Retry::elsewhere,
                          .help = kInterfaceHelp});
  }
  const int latest = latest_shift_index();
  const auto agrees = [&](const auto& entry) { return entry.second->ports.shift_index == latest; };
  std::ranges::all_of(reports_, agrees) ? on_agreed_() : begin_round();
}

std::string node_to_blame(const std::vector<std::pair<std::string, std::string>>& broken_links) {
  Words suspects{broken_links.at(0).first};
  add_once(suspects, broken_links[0].second);
  for (const auto& link : broken_links)
    std::erase_if(suspects, [&](const std::string& node) { return node != link.first && node != link.second; });
  return suspects.size() == 1 ? suspects[0] : "";
}

}  // namespace srtctl::job
