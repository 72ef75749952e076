#include <list>

#include "srtctl/sim/completion.hpp"
#include "srtctl/sim/workers.hpp"

namespace srtctl::sim {
namespace {

/// Passes requests on to other servers, and their answers back as they come.
class Relays {
 public:
  explicit Relays(const Scene& scene) : scene_(scene) {}

  /// If `on_success` is set, it is called for an answer of status 200, and that answer is not passed back.
  void send(const Exchange& client, const net::Endpoint& server, std::string_view path, std::string_view body,
            Callback on_success = {}) {
    const auto relay = open_.emplace(open_.end(), *this, client, server, std::move(on_success));
    relay->place = relay;
    const std::string head = net::request_head(client->method(), server.address, path, false);
    relay->stream.send(net::request_message(head, body), false, *relay);
  }

 private:
  struct Relay : net::StreamListener {
    Relay(Relays& all, Exchange from, const net::Endpoint& server, Callback then)
        : owner(all), client(std::move(from)), stream(all.scene_.loop, server), on_success(std::move(then)) {}

    bool is_streamed() const { return status == 200 && content_type == "text/event-stream"; }

    void on_head(int code, std::string_view type) override {
      status = code;
      content_type = type;
      if (is_streamed()) client->begin_stream(type);
    }

    void on_body(std::string_view bytes) override {
      if (!is_streamed()) {
        body += bytes;
      } else if (!owner.scene_.is_stalled) {
        client->write(bytes);
      }
    }

    void on_end(std::string_view error) override {
      if (is_streamed()) {
        if (owner.scene_.is_stalled) return;
        if (error.empty()) client->end_stream();
      } else if (!error.empty()) {
        respond_error(client, 502, error);
      } else if (status == 200 && on_success) {
        on_success();
      } else {
        client->respond(status, content_type, body);
      }
      owner.open_.erase(place);
    }

    Relays& owner;
    std::list<Relay>::iterator place;
    Exchange client;
    net::HttpStream stream;
    Callback on_success;
    int status = 0;
    std::string content_type;
    std::string body;
  };

  const Scene& scene_;
  std::list<Relay> open_;
};

/// Sends each request to a prefill worker, if the job has any, and then to a worker that decodes.
class Frontend : public Actor {
 public:
  explicit Frontend(const Scene& scene)
      : scene_(scene), roster_(scene.loop, workers_of(scene.plan)), poll_timer_(scene.loop), relays_(scene) {
    poll();
  }

  double share_up(std::string_view role) const override {
    double all = 0;
    double up = 0;
    for (const Worker& worker : roster_.workers()) {
      if (!role.empty() && worker.leader->role != role) continue;
      all += 1;
      up += worker.state.up ? 1 : 0;
    }
    return all == 0 ? 1 : up / all;
  }

  bool answer(const Exchange& exchange) override {
    if (!asks_for_completion(exchange)) return false;
    if (const auto completion = read_completion(exchange, scene_.plan.served_model)) route(exchange, *completion);
    return true;
  }

 private:
  void poll() {
    roster_.refresh(Seconds(2),
                    [this] { poll_timer_.after(Seconds(share_up("") == 1 ? 1 : 0.1), [this] { poll(); }); });
  }

  const Worker* next_worker(bool prefills, std::size_t& turn) const {
    const std::vector<Worker>& workers = roster_.workers();
    for (std::size_t tried = 0; tried < workers.size(); ++tried) {
      const Worker& worker = workers[turn++ % workers.size()];
      if (worker.state.up && (worker.leader->is(plan::Role::prefill)) == prefills) return &worker;
    }
    return nullptr;
  }

  void route(const Exchange& exchange, Completion completion) {
    const Worker* prefill = next_worker(true, prefill_turn_);
    const Worker* decode = next_worker(false, decode_turn_);
    if (!decode || share_up("prefill") == 0) return respond_error(exchange, 503, "no worker is up");
    if (!prefill) return relays_.send(exchange, decode->endpoint, kGeneratePath, to_body(completion));
    relays_.send(exchange, prefill->endpoint, kPrefillPath, to_body(completion), [=, this]() mutable {
      completion.prefilled = true;
      relays_.send(exchange, decode->endpoint, kGeneratePath, to_body(completion));
    });
  }

  const Scene& scene_;
  Roster roster_;
  Timer poll_timer_;
  Relays relays_;
  std::size_t prefill_turn_ = 0;
  std::size_t decode_turn_ = 0;
};

class Proxy : public Actor {
 public:
  Proxy(const Scene& scene, std::vector<net::Endpoint> frontends) : frontends_(std::move(frontends)), relays_(scene) {}

  bool answer(const Exchange& exchange) override {
    relays_.send(exchange, frontends_[turn_++ % frontends_.size()], exchange->path(), exchange->body());
    return true;
  }

 private:
  std::vector<net::Endpoint> frontends_;
  Relays relays_;
  std::size_t turn_ = 0;
};

}  // namespace

std::unique_ptr<Actor> make_frontend(const Scene& scene) { return std::make_unique<Frontend>(scene); }

std::unique_ptr<Actor> make_proxy(const Scene& scene) {
  std::vector<net::Endpoint> frontends;
  for (const plan::Step& step : scene.plan.steps) {
    if (step.kind == plan::StepKind::frontend && step.ports.contains("http"))
      frontends.push_back(endpoint_of(scene.plan, step));
  }
  if (frontends.empty()) return make_frontend(scene);
  return std::make_unique<Proxy>(scene, std::move(frontends));
}

}  // namespace srtctl::sim
