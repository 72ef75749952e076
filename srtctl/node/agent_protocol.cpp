#include "srtctl/node/agent_protocol.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::node {
namespace {

// The last character of each line says whether the message goes on or ends.
constexpr char kGoesOn = '\\';
constexpr char kEnds = '$';

Path agent_request_file(const record::JobDirectory& job) { return job.runtime() / "agents.json"; }

}  // namespace

Result<> write_agent_request(const record::JobDirectory& job, const AgentRequest& request) {
  return write_file(agent_request_file(job), dump_json(record_to_json(request)), 0600);
}

Result<AgentRequest> read_agent_request(const record::JobDirectory& job) {
  return read_json_file(agent_request_file(job)).and_then(record_from_json<AgentRequest>);
}

Words lines_of(const AgentMessage& message) {
  constexpr std::size_t kPieceBytes = 700;
  const std::string json = dump_json(record_to_json(message), {.compact = true, .ascii = true});
  Words lines;
  for (std::size_t at = 0; at < json.size(); at += kPieceBytes) {
    const char mark = at + kPieceBytes < json.size() ? kGoesOn : kEnds;
    lines.push_back(fmt::format("{} {}{}", message.node, json.substr(at, kPieceBytes), mark));
  }
  return lines;
}

std::optional<AgentMessage> AgentMessageReader::add(std::string_view line) {
  const std::size_t space = line.find(' ');
  if (space == std::string_view::npos || (line.back() != kGoesOn && line.back() != kEnds)) return std::nullopt;
  std::string& json = unfinished_[std::string(line.substr(0, space))];
  json += line.substr(space + 1, line.size() - space - 2);
  if (line.back() == kGoesOn) return std::nullopt;
  auto message = parse_json(std::exchange(json, "")).and_then(record_from_json<AgentMessage>);
  return message ? std::optional(*std::move(message)) : std::nullopt;
}

Json to_json(const std::vector<Gpu>& gpus) { return record_to_json(gpus); }

std::string node_report_name(std::string_view node) { return fmt::format("nodes/{}.json", node); }

}  // namespace srtctl::node
