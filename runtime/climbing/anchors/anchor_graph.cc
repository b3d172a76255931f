#include "foothold/climbing/anchor_graph.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <queue>
#include <utility>

namespace foothold::climbing {
namespace {

constexpr int32_t kMostVisits = 65536;
// Leaves more tickets above a redeemed one than can ever be issued.
constexpr uint64_t kHighestRedeemableTicket = INT64_MAX;

constexpr Answer StaleAnchor(std::string_view reason) {
  return {Category::kStaleHandle, "climbing.anchor.stale", reason};
}
constexpr Answer kStaleNodeRef =
    StaleAnchor("the node belongs to another graph, or to one that was reloaded or released");

bool HasBothIds(const Occupant& occupant) { return occupant.agent != 0 && occupant.execution != 0; }

std::vector<std::vector<Arc>> ArcsOf(const GraphDefinition& graph) {
  std::vector<std::vector<Arc>> arcs(graph.nodes.size());
  for (const AnchorEdge& edge : graph.edges) {
    const std::optional<size_t> from = graph.FindNode(edge.from);
    const std::optional<size_t> to = graph.FindNode(edge.to);
    FOOTHOLD_CHECK(from && to, "a bound graph's edges join its nodes");
    arcs[*from].push_back({*to, &edge});
    if (edge.bidirectional) arcs[*to].push_back({*from, &edge});
  }
  for (std::vector<Arc>& list : arcs)
    std::ranges::stable_sort(list, {},
                             [](const Arc& arc) { return std::pair(arc.edge->kind, arc.to); });
  return arcs;
}

// The best way to a node that a search has found so far.
struct WayToNode {
  double length = kInfinity;
  size_t previous = 0;
  const AnchorEdge* edge = nullptr;  // Null at the start.
};

AnchorRoute TraceRoute(const AnchorGraph& graph, const std::vector<WayToNode>& ways, size_t goal) {
  AnchorRoute route{.nodes = {graph.NodeAt(goal)}, .length = ways[goal].length};
  for (size_t at = goal; ways[at].edge != nullptr; at = ways[at].previous) {
    route.nodes.push_back(graph.NodeAt(ways[at].previous));
    route.edges.push_back(ways[at].edge->kind);
  }
  std::ranges::reverse(route.nodes);
  std::ranges::reverse(route.edges);
  return route;
}

template <typename T>
void PersistSet(Archive& archive, std::string_view name, std::set<T>& items) {
  std::vector<T> list(items.begin(), items.end());
  archive.Field(name, list);
  items = {list.begin(), list.end()};
}

}  // namespace

std::shared_ptr<AnchorGraph> NodeRef::graph() const {
  std::shared_ptr<AnchorGraph> graph = graph_.lock();
  return graph && graph->Owns(*this) ? graph : nullptr;
}

Claim::Claim(Claim&& other) noexcept { *this = std::move(other); }

Claim& Claim::operator=(Claim&& other) noexcept {
  if (this == &other) return *this;
  FreeSlot();
  node_ = std::exchange(other.node_, {});
  slot_ = std::exchange(other.slot_, 0);
  occupant_ = std::exchange(other.occupant_, {});
  ticket_ = std::exchange(other.ticket_, 0);
  return *this;
}

Claim::~Claim() { FreeSlot(); }

void Claim::FreeSlot() {
  if (good()) node_.graph()->SlotAt(node_.index(), slot_) = {};
}

bool Claim::good() const {
  const std::shared_ptr<AnchorGraph> graph = node_.graph();
  return graph && graph->IsCurrent(*this);
}

ClaimRecord Claim::Record() const {
  const GraphEdition& edition = node_.edition();
  return {edition.name,       edition.definition.id,
          edition.generation, edition.body,
          node_.node().id,    slot_,
          occupant_,          ticket_};
}

Result<std::shared_ptr<AnchorGraph>> AnchorGraph::Bind(GraphDefinition definition,
                                                       const CollisionWorld& world, BodyHandle body,
                                                       std::string name) {
  FOOTHOLD_ASSIGN_OR_RETURN(definition, Canonical(std::move(definition)));
  if (!world.IsValid(body))
    return DocumentError(Category::kStaleHandle, "", "the graph's body is not in the world");
  if (name.empty()) name = definition.id;
  std::shared_ptr<AnchorGraph> graph(new AnchorGraph);
  graph->Publish({std::move(name), body, 1, std::move(definition)});
  return graph;
}

std::vector<Occupant> AnchorGraph::Publish(GraphEdition edition) {
  std::set<Occupant> evicted;
  for (const std::vector<Reservation>& slots : slots_)
    for (const Reservation& reservation : slots)
      if (reservation.ticket != 0) evicted.insert(reservation.occupant);

  edition_ = std::make_shared<const GraphEdition>(std::move(edition));
  arcs_ = ArcsOf(definition());
  slots_.clear();
  for (const AnchorNode& node : definition().nodes) slots_.emplace_back(node.slots);
  checkpointed_.clear();
  return {evicted.begin(), evicted.end()};
}

Result<std::vector<Occupant>> AnchorGraph::Reload(GraphDefinition definition) {
  if (released_) return DocumentError(Category::kStaleHandle, "", "the graph has been released");
  FOOTHOLD_ASSIGN_OR_RETURN(definition, Canonical(std::move(definition)));
  return Publish({name(), body(), generation() + 1, std::move(definition)});
}

void AnchorGraph::Release() {
  released_ = true;
  slots_.clear();
}

NodeRef AnchorGraph::Node(std::string_view id) const {
  const std::optional<size_t> index = definition().FindNode(id);
  return index ? NodeAt(*index) : NodeRef();
}

NodeRef AnchorGraph::NodeAt(size_t index) const {
  NodeRef node;
  if (released_ || index >= definition().nodes.size()) return node;
  node.graph_ = std::const_pointer_cast<AnchorGraph>(shared_from_this());
  node.edition_ = edition_;
  node.index_ = index;
  return node;
}

std::span<const Arc> AnchorGraph::ArcsFrom(size_t index) const {
  if (released_ || index >= arcs_.size()) return {};
  return arcs_[index];
}

Answer AnchorGraph::Resolve(const CollisionWorld& world, const NodeRef& node,
                            ResolvedNode& resolved) const {
  if (!Owns(node)) return kStaleNodeRef;
  const std::optional<BodyState> state = world.StateOf(body());
  if (!state) return StaleAnchor("the graph's body was removed from the world");
  resolved.grip = ToWorld(state->pose, node.node().grip);
  resolved.velocity = state->VelocityAt(resolved.grip.position);
  return {};
}

bool AnchorGraph::MayEnter(const Arc& arc, const RouteRequest& request) const {
  const auto open_to_asker = [&](const Reservation& slot) {
    return slot.ticket == 0 || slot.occupant == request.asker;
  };
  return ContainsAll(request.tags, arc.edge->required_tags) &&
         (!request.avoid_full || std::ranges::any_of(slots_[arc.to], open_to_asker));
}

Answer AnchorGraph::FindRoute(const RouteRequest& request, AnchorRoute& route) const {
  if (!Owns(request.from) || !Owns(request.to)) return kStaleNodeRef;
  if (!HasBothIds(request.asker) && request.asker != Occupant{})
    return {Category::kInvalidArgument, "climbing.anchor.invalid_occupant",
            "the agent and execution ids must both be zero, or both be set"};
  if (request.visit_limit < 1 || request.visit_limit > kMostVisits)
    return {Category::kInvalidArgument, "climbing.route.invalid_limit",
            "the visit limit must be from 1 to 65536"};

  // Dijkstra's algorithm. Of two equally near nodes, the one with the lower id is visited first.
  const std::vector<AnchorNode>& nodes = definition().nodes;
  using Entry = std::pair<double, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  std::vector<WayToNode> ways(nodes.size());
  ways[request.from.index()].length = 0;
  open.emplace(0, request.from.index());
  for (int32_t visits = 0; !open.empty();) {
    const auto [length, at] = open.top();
    open.pop();
    if (length > ways[at].length) continue;
    if (++visits > request.visit_limit)
      return {Category::kPreconditionViolation, "climbing.route.visit_limit",
              "the search reached its visit limit"};
    if (at == request.to.index()) {
      route = TraceRoute(*this, ways, at);
      FOOTHOLD_CHECK(route.nodes[0].index() == request.from.index(),
                     "a route leads from its start");
      return {};
    }
    for (const Arc& arc : arcs_[at]) {
      const double total = length + Distance(nodes[at].grip.position, nodes[arc.to].grip.position);
      if (total >= ways[arc.to].length || !MayEnter(arc, request)) continue;
      ways[arc.to] = {total, at, arc.edge};
      open.emplace(total, arc.to);
    }
  }
  return {Category::kNotFound, "climbing.route.not_found", "no route joins the two nodes"};
}

AnchorGraph::Reservation& AnchorGraph::SlotAt(size_t node, int32_t slot) {
  FOOTHOLD_CHECK(node < slots_.size() && static_cast<size_t>(slot) < slots_[node].size(),
                 "a claim names a slot that exists");
  return slots_[node][static_cast<size_t>(slot)];
}

bool AnchorGraph::IsCurrent(const Claim& claim) const {
  return Owns(claim.node_) && slots_[claim.node_.index()][static_cast<size_t>(claim.slot_)] ==
                                  Reservation{claim.ticket_, claim.occupant_};
}

Claim AnchorGraph::ClaimOf(const NodeRef& node, int32_t slot, const Reservation& reservation) {
  Claim claim;
  claim.node_ = node;
  claim.slot_ = slot;
  claim.occupant_ = reservation.occupant;
  claim.ticket_ = reservation.ticket;
  return claim;
}

void AnchorGraph::Grant(const NodeRef& node, int32_t slot, const Reservation& reservation,
                        Claim& claim) {
  claim = ClaimOf(node, slot, reservation);  // `node` may have been a part of the old one.
  Reservation& holder = SlotAt(claim.node_.index(), slot);
  FOOTHOLD_CHECK(holder.ticket == 0 || holder.occupant == reservation.occupant,
                 "a grant evicts nobody");
  holder = reservation;
}

Answer AnchorGraph::Reserve(const NodeRef& node, const Occupant& occupant, Claim& claim) {
  if (!Owns(node)) return kStaleNodeRef;
  if (!HasBothIds(occupant))
    return {Category::kInvalidArgument, "climbing.anchor.invalid_occupant",
            "the agent id and the execution id must not be zero"};
  const std::vector<Reservation>& slots = slots_[node.index()];
  const auto free = std::ranges::find(slots, Reservation{});
  if (free == slots.end())
    return {Category::kConflict, "climbing.anchor.occupied", "every slot of the node is taken"};
  Grant(node, static_cast<int32_t>(free - slots.begin()), {++last_ticket_, occupant}, claim);
  return {};
}

Answer AnchorGraph::Release(Claim& claim) {
  if (!IsCurrent(claim)) return StaleAnchor("the claim holds no slot of this graph");
  claim = {};
  return {};
}

int32_t AnchorGraph::FreeSlots(const NodeRef& node) const {
  return Owns(node) ? static_cast<int32_t>(std::ranges::count(slots_[node.index()], Reservation{}))
                    : 0;
}

size_t AnchorGraph::reservation_count() const {
  size_t count = 0;
  for (const std::vector<Reservation>& slots : slots_)
    count += slots.size() - static_cast<size_t>(std::ranges::count(slots, Reservation{}));
  return count;
}

Occupant AnchorGraph::HolderOf(const NodeRef& node, int32_t slot) const {
  if (!Owns(node) || slot < 0 || slot >= node.node().slots) return {};
  return slots_[node.index()][static_cast<size_t>(slot)].occupant;
}

Answer AnchorGraph::Redeem(const ClaimRecord& record, Relink relink, Claim& claim) {
  if (!HasBothIds(record.occupant) || record.ticket == 0 ||
      record.ticket > kHighestRedeemableTicket)
    return {Category::kInvalidArgument, "climbing.anchor.invalid_claim",
            "the claim's agent id, execution id or ticket is out of range"};
  if (record.graph_name != name() || record.graph_id != definition().id)
    return StaleAnchor("the claim is for another graph");
  if (relink != Relink::kRebuiltWorld &&
      (record.generation != generation() || record.body != body()))
    return StaleAnchor("the claim is for another generation of the graph");
  const NodeRef node = Node(record.node_id);
  if (!node || record.slot < 0 || record.slot >= node.node().slots)
    return StaleAnchor("the graph no longer has the claim's node or slot");

  const Reservation saved{record.ticket, record.occupant};
  if (relink == Relink::kCheckpoint && redeemed_.contains(saved)) {
    claim = ClaimOf(node, record.slot, saved);
    return {};
  }
  if (redeemed_.contains(saved))
    return {Category::kConflict, "climbing.anchor.already_restored",
            "the claim has been restored before"};
  const Reservation& holder = SlotAt(node.index(), record.slot);
  const bool replaces_holder =
      IsCurrent(claim) && holder == Reservation{claim.ticket_, claim.occupant_};
  if (holder.ticket != 0 && holder != saved && !replaces_holder)
    return {Category::kConflict, "climbing.anchor.occupied",
            "another climber has the claim's slot"};

  if (checkpointed_.erase(saved) != 0) {
    Grant(node, record.slot, saved, claim);
    return {};
  }
  redeemed_.insert(saved);
  last_ticket_ = std::max(last_ticket_, record.ticket) + 1;
  Grant(node, record.slot, {last_ticket_, record.occupant}, claim);
  return {};
}

void AnchorGraph::Reservation::Persist(Archive& archive) {
  archive.Unbounded("ticket", ticket).Unbounded("agent", occupant.agent);
  archive.Unbounded("execution", occupant.execution);
}

void AnchorGraph::Persist(Archive& archive) {
  BodyHandle saved_body = body();
  uint64_t saved_generation = generation();
  archive.Field("body", saved_body).Unbounded("generation", saved_generation);
  archive.Field("released", released_).Unbounded("last_ticket", last_ticket_);
  // Each runtime hashes its own claim, and copying the sets would allocate.
  if (archive.hashing()) return;

  std::set<Reservation> held = checkpointed_;
  for (const std::vector<Reservation>& slots : slots_) held.insert(slots.begin(), slots.end());
  held.erase(Reservation{});
  PersistSet(archive, "redeemed", redeemed_);
  PersistSet(archive, "held", held);
  if (!archive.restoring()) return;
  Publish({name(), saved_body, saved_generation, definition()});
  checkpointed_ = std::move(held);
}

}  // namespace foothold::climbing
