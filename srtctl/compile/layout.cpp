#include "srtctl/compile/layout.hpp"

#include <numeric>
#include <set>

#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

std::vector<int> counting_from(int first, int count) {
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

std::int64_t gpus_of_role(const recipe::Recipe& recipe, const recipe::Role& role) {
  return std::int64_t{role.workers} * gpus_per_worker(recipe, role);
}

/// The nodes that prefill and decode need if vLLM is allowed to share them.
std::optional<int> packed_node_count(const recipe::Recipe& recipe) {
  const recipe::Roles& roles = recipe.roles;
  const recipe::Engine& engine = recipe.main_engine();
  if (!engine.allow_prefill_decode_colocation || roles.prefill.workers == 0 || roles.decode.workers == 0) return {};
  if (!recipe.uses_gpus()) return {};
  const std::int64_t gpus = gpus_of_role(recipe, roles.prefill) + gpus_of_role(recipe, roles.decode);
  const std::int64_t nodes = (gpus + recipe.gpus_per_node() - 1) / recipe.gpus_per_node();
  if (nodes > 1 && !engine.allow_prefill_decode_colocation_across_nodes) return {};
  return std::min<std::int64_t>(nodes, recipe::kMaxNodes);
}

int worker_node_count(const recipe::Recipe& recipe) {
  const recipe::Roles& roles = recipe.roles;
  if (roles.active().empty()) return 0;
  if (const auto packed = packed_node_count(recipe)) return *packed;
  if (roles.prefill.nodes || roles.decode.nodes)
    return std::max(recipe.uses_gpus() ? 0 : 1, roles.prefill.node_count() + roles.decode.node_count());
  return std::max(1, roles.agg.node_count());
}

bool wants_infra_node(const recipe::Recipe& recipe) {
  return recipe.infra.etcd_nats_dedicated_node ||
         std::ranges::any_of(recipe.services, [](const recipe::Service& service) {
           return service.is_launched() && service.placement.node == "dedicated";
         });
}

/// Orders the nodes. First come the dedicated nodes of etcd and the frontend, then the workers' nodes, the pools, and
/// the client's dedicated node. With `colocate_with_frontend`, all who ask for a dedicated node share one.
Layout carve_nodes(const recipe::Recipe& recipe) {
  const bool infra = wants_infra_node(recipe);
  const bool frontend = recipe.frontend.placement.is_dedicated();
  const bool client = recipe.dedicated_client() != nullptr;
  const bool shared = std::ranges::all_of(recipe.benchmarks, &recipe::Benchmark::colocate_with_frontend);
  const int in_front = shared ? int{(infra || frontend) && !client} : int{infra} + int{frontend};

  Layout layout{.node_count = in_front};
  const auto reserve = [&](int count) { return counting_from((layout.node_count += count) - count, count); };
  layout.worker_nodes = reserve(worker_node_count(recipe));
  for (const recipe::Service& service : recipe.services) {
    if (service.enabled && service.nodes) layout.pools[service.name] = reserve(*service.nodes);
  }
  if (client || layout.node_count == in_front) reserve(1);

  const int last = layout.node_count - 1;
  const int shared_node = client ? last : 0;
  layout.head = !frontend ? in_front : shared ? shared_node : int{infra};
  layout.infra = !infra ? layout.head : shared ? shared_node : 0;
  layout.client = client ? last : layout.head;
  if (recipe.resources.het_jobs == true) layout.first_group_size = in_front + recipe.roles.prefill.node_count();
  return layout;
}

/// Moves through the worker nodes, handing out GPUs.
class Packer {
 public:
  Packer(const recipe::Recipe& recipe, std::vector<int> nodes) : recipe_(recipe), nodes_(std::move(nodes)) {}

  std::vector<Slot> take(const recipe::Role& role) {
    const int gpus = gpus_per_worker(recipe_, role);
    if (straddles(role, gpus)) return take_in_a_row(gpus);
    if (offset_ + gpus > per_node_) leave_node();
    std::vector<Slot> slots;
    for (int left = gpus; left > 0; left -= per_node_) slots.push_back(take_here(std::min(gpus, per_node_)));
    if (recipe_.resources.spread_workers && recipe_.resources.het_jobs != true) leave_node();
    return slots;
  }

  /// Moves on from a partly used node, if another node is left.
  void prefer_fresh_node() {
    if (position_ + 1 < nodes_.size()) leave_node();
  }

  std::size_t nodes_needed() const { return position_ + (offset_ > 0 ? 1 : 0); }
  std::size_t nodes_given() const { return nodes_.size(); }

 private:
  bool straddles(const recipe::Role& role, int gpus) const {
    const auto shares = engine_of(recipe_, role).shares_last_node;
    return shares && shares(recipe_) && gpus > per_node_ && gpus % per_node_ != 0;
  }

  /// Whole nodes come first, because TRT-LLM derives a rank's GPU from the rank's number.
  std::vector<Slot> take_in_a_row(int gpus) {
    const int part = gpus % per_node_;
    if (per_node_ - offset_ != part) leave_node();
    std::vector<Slot> slots;
    for (int left = gpus; left > 0; left -= static_cast<int>(slots.back().gpus.size())) {
      slots.push_back(take_here(std::min(left, per_node_ - offset_)));
    }
    std::ranges::stable_sort(slots, std::greater(), [](const Slot& slot) { return slot.gpus.size(); });
    return slots;
  }

  Slot take_here(int count) {
    Slot slot{position_ < nodes_.size() ? nodes_[position_] : 0, counting_from(offset_, count)};
    offset_ += count;
    if (offset_ == per_node_) leave_node();
    return slot;
  }

  void leave_node() {
    if (std::exchange(offset_, 0) > 0) ++position_;
  }

  const recipe::Recipe& recipe_;
  const int per_node_ = recipe_.gpus_per_node();
  std::vector<int> nodes_;
  std::size_t position_ = 0;
  int offset_ = 0;
};

struct Packing {
  std::vector<Worker> workers;
  const recipe::Role* misfit = nullptr;  // The first role that ran out of nodes.
  int fitted = 0;                        // How many workers of that role did fit.
};

Packing pack(const recipe::Recipe& recipe, const Layout& layout, bool decode_on_fresh_node) {
  Packing packing;
  std::optional<Packer> packer;
  for (const recipe::Role* role : recipe.roles.active()) {
    if (!packer || layout.first_group_size > 0) {
      std::vector<int> nodes = layout.worker_nodes;
      std::erase_if(nodes, [&](int node) { return layout.het_group(node) == int{role->name != "decode"}; });
      packer.emplace(recipe, std::move(nodes));
    } else if (decode_on_fresh_node) {
      packer->prefer_fresh_node();
    }
    for (int index = 0; index < role->workers; ++index) {
      packing.workers.push_back({role, index, packer->take(*role)});
      if (packer->nodes_needed() > packer->nodes_given()) return {{}, role, index};
    }
  }
  return packing;
}

/// Without GPUs to count, a role's workers share its nodes evenly. A role that has no nodes uses the first role's.
std::vector<Worker> spread_over_nodes(const recipe::Recipe& recipe, const std::vector<int>& nodes) {
  std::vector<Worker> workers;
  int taken = 0;
  for (const recipe::Role* role : recipe.roles.active()) {
    const bool has_own = role->node_count() > 0;
    const int first = has_own ? taken : 0;
    const int count = has_own ? role->node_count() : static_cast<int>(nodes.size());
    const int each = has_own ? std::max(1, count / role->workers) : 1;
    taken += role->node_count();
    for (int index = 0; index < role->workers; ++index) {
      Worker& worker = workers.emplace_back(Worker{role, index});
      for (int rank = 0; rank < each; ++rank)
        worker.slots.push_back({nodes[(first + (index * each + rank) % count) % nodes.size()]});
    }
  }
  return workers;
}

void report_misfit(const recipe::Recipe& recipe, const Layout& layout, const Packing& packing,
                   Diagnostics& diagnostics) {
  const recipe::Role& role = *packing.misfit;
  diagnostics
      .error(recipe.at(role.path("workers")), "workers-do-not-fit",
             "only {} of {} of {} each can be placed on {} of {}", packing.fitted,
             count_of(role.workers, role.name + " worker"), count_of(gpus_per_worker(recipe, role), "GPU"),
             count_of(std::ssize(layout.worker_nodes), "worker node"), count_of(recipe.gpus_per_node(), "GPU"))
      .also(recipe.at(role.size_path()), "this sets the workers' size")
      .help("add nodes, or use fewer or smaller workers; a worker that is smaller than a node cannot span two nodes");
}

bool check_worker_sizes(const recipe::Recipe& recipe, Diagnostics& diagnostics) {
  for (const recipe::Role* role : recipe.roles.active()) {
    if (gpus_per_worker(recipe, *role) > 0) continue;
    diagnostics
        .error(recipe.at(role->path("workers")), "workers-do-not-fit", "{} workers cannot share {}", role->workers,
               count_of(std::int64_t{role->node_count()} * recipe.gpus_per_node(), "GPU"))
        .also(recipe.at(role->path("nodes")), "the nodes are set here");
    return false;
  }
  return true;
}

}  // namespace

int Worker::gpu_count() const {
  int count = 0;
  for (const Slot& slot : slots) count += static_cast<int>(slot.gpus.size());
  return count;
}

std::optional<int> Layout::het_group(int node) const {
  return first_group_size == 0 ? std::nullopt : std::optional(node < first_group_size ? 0 : 1);
}

std::vector<int> Layout::occupied_nodes(std::string_view role) const {
  std::set<int> nodes;
  for (const Worker& worker : workers) {
    if (!role.empty() && !worker.is(role)) continue;
    for (const Slot& slot : worker.slots) nodes.insert(slot.node);
  }
  return {nodes.begin(), nodes.end()};
}

std::vector<int> Layout::all_nodes() const { return counting_from(0, node_count); }

int Layout::node_for(const recipe::Placement& placement, int otherwise) const {
  int node = otherwise;
  if (!placement.node.ends_with("_decode")) return node;
  for (const Worker& worker : workers) {
    if (worker.is("decode") && (worker.index == 0 || placement.node == "last_decode")) node = worker.slots.front().node;
  }
  return node;
}

int gpus_per_worker(const recipe::Recipe& recipe, const recipe::Role& role) {
  if (role.gpus) return *role.gpus;
  if (role.node_count() > 0 && role.workers > 0) return role.node_count() * recipe.gpus_per_node() / role.workers;
  const bool follows_prefill = role.name == "decode" && role.is_colocated() && role.workers > 0;
  return follows_prefill ? gpus_per_worker(recipe, recipe.roles.prefill) : recipe.gpus_per_node();
}

std::optional<Layout> lay_out(const recipe::Recipe& recipe, Diagnostics& diagnostics) {
  Layout layout = carve_nodes(recipe);
  if (!recipe.uses_gpus()) {
    layout.workers = spread_over_nodes(recipe, layout.worker_nodes);
    return layout;
  }
  if (!check_worker_sizes(recipe, diagnostics)) return std::nullopt;
  Packing packing = pack(recipe, layout, !packed_node_count(recipe));
  if (packing.misfit && recipe.roles.decode.is_colocated()) packing = pack(recipe, layout, false);
  if (packing.misfit) {
    report_misfit(recipe, layout, packing, diagnostics);
    return std::nullopt;
  }
  layout.workers = std::move(packing.workers);
  return layout;
}

}  // namespace srtctl::compile
