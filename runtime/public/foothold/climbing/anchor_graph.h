// An anchor graph that is bound to a body, and that knows who holds each of its slots.
#ifndef FOOTHOLD_CLIMBING_ANCHOR_GRAPH_H_
#define FOOTHOLD_CLIMBING_ANCHOR_GRAPH_H_

#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/answer.h"
#include "foothold/climbing/graph_definition.h"
#include "foothold/core/archive.h"
#include "foothold/core/result.h"
#include "foothold/geometry/collision_world.h"

namespace foothold::climbing {

class AnchorGraph;

// One generation of a bound graph. It never changes, and references keep it alive.
struct GraphEdition {
  std::string name;
  BodyHandle body;
  uint64_t generation = 1;
  GraphDefinition definition;
};

// Names one node of one generation of one bound graph. It keeps no graph alive, and copying it
// allocates nothing. The default is null, and always stale.
class NodeRef {
 public:
  NodeRef() = default;

  explicit operator bool() const { return edition_ != nullptr; }
  // These three go on working once it is stale, but not if it is null.
  const std::string& graph_id() const { return edition().definition.id; }
  const AnchorNode& node() const { return edition().definition.nodes[index_]; }
  size_t index() const { return index_; }
  uint64_t generation() const { return edition_ ? edition_->generation : 0; }

  // Null once the graph is gone, released or reloaded.
  std::shared_ptr<AnchorGraph> graph() const;

 private:
  friend class AnchorGraph;
  friend class Claim;

  const GraphEdition& edition() const {
    FOOTHOLD_CHECK(edition_, "a null NodeRef or Claim names no node");
    return *edition_;
  }

  std::weak_ptr<AnchorGraph> graph_;
  std::shared_ptr<const GraphEdition> edition_;
  size_t index_ = 0;
};

// Who holds a slot. Neither id is zero.
struct Occupant {
  uint64_t agent = 0;
  uint64_t execution = 0;

  auto operator<=>(const Occupant&) const = default;
};

// What a snapshot keeps of a claim. It gives no right to release the slot.
struct ClaimRecord {
  std::string graph_name;
  std::string graph_id;
  uint64_t generation = 0;
  BodyHandle body;
  std::string node_id;
  int32_t slot = 0;
  Occupant occupant;
  uint64_t ticket = 0;  // A graph never issues the same one twice.
};

// The one credential for a slot. Only a graph makes one, and it cannot be copied. Destroying it, or
// assigning to it, frees the slot if it is still good. The default is null.
class Claim {
 public:
  Claim() = default;
  Claim(Claim&& other) noexcept;
  Claim& operator=(Claim&& other) noexcept;
  ~Claim();

  explicit operator bool() const { return static_cast<bool>(node_); }
  // False once the graph is gone or reloaded, or a restore has moved the claim.
  bool good() const;
  const NodeRef& node() const { return node_; }
  int32_t slot() const { return slot_; }
  const Occupant& occupant() const { return occupant_; }
  // Requires a claim that is not null. It need not be good.
  ClaimRecord Record() const;

 private:
  friend class AnchorGraph;

  void FreeSlot();

  NodeRef node_;
  int32_t slot_ = 0;
  Occupant occupant_;
  uint64_t ticket_ = 0;
};

// A node in the world, as its body now stands.
struct ResolvedNode {
  Grip grip;
  Vec3 velocity;  // Of the grip's position.
};

// An edge, in a direction in which it can be crossed.
struct Arc {
  size_t to = 0;  // Among the definition's nodes.
  const AnchorEdge* edge = nullptr;
};

struct RouteRequest {
  NodeRef from;
  NodeRef to;
  Tags tags;                // An edge is used only if it requires none but these.
  bool avoid_full = false;  // A node that the asker holds is never full to it.
  Occupant asker;           // Both ids are zero, or neither.
  int32_t visit_limit = 4096;
};

struct AnchorRoute {
  std::vector<NodeRef> nodes;
  std::vector<EdgeKind> edges;  // One fewer.
  double length = 0;
};

// How the handles and generations of a snapshot find their objects again.
enum class Relink : uint8_t {
  kSameWorld,     // They must still be good.
  kRebuiltWorld,  // They are ignored, and persistent ids and names stand in for them.
  // As kSameWorld, just after the graphs' own Persist(). A claim that a restore had moved comes
  // back stale.
  kCheckpoint,
};

// It holds handles only. A call that takes a reference or a claim refuses one that is stale or
// another graph's, as kStaleHandle. Only Reload(), FindRoute() and Redeem() allocate.
class AnchorGraph : public std::enable_shared_from_this<AnchorGraph> {
 public:
  // `name` tells it from other bindings of the same definition, in a snapshot. Default: its id.
  static Result<std::shared_ptr<AnchorGraph>> Bind(GraphDefinition definition,
                                                   const CollisionWorld& world, BodyHandle body,
                                                   std::string name = "");

  const std::string& name() const { return edition_->name; }
  BodyHandle body() const { return edition_->body; }
  // The first is 1.
  uint64_t generation() const { return edition_->generation; }
  // In canonical order. Good until the next reload.
  const GraphDefinition& definition() const { return edition_->definition; }

  // Null if there is no such node, or the graph is stale.
  NodeRef Node(std::string_view id) const;
  NodeRef NodeAt(size_t index) const;
  // Sorted by edge kind, and then by destination. Good until the next reload.
  std::span<const Arc> ArcsFrom(size_t index) const;
  // A destroyed body is a stale handle too.
  Answer Resolve(const CollisionWorld& world, const NodeRef& node, ResolvedNode& resolved) const;
  // The shortest by length. Ties are broken in the same way every time.
  Answer FindRoute(const RouteRequest& request, AnchorRoute& route) const;

  // Takes the lowest free slot, and assigns to `claim`. A full node is a conflict.
  Answer Reserve(const NodeRef& node, const Occupant& occupant, Claim& claim);
  // Frees the slot, and leaves `claim` null.
  Answer Release(Claim& claim);
  // 0 for a stale reference.
  int32_t FreeSlots(const NodeRef& node) const;
  size_t reservation_count() const;
  // Who holds a slot. Both ids are zero if nobody does, or there is no such slot.
  Occupant HolderOf(const NodeRef& node, int32_t slot) const;

  // Takes over a saved claim, and assigns to `claim`. If that is still held, its credential goes
  // stale. If not, it retakes the same slot, and evicts nobody. Each record is redeemed only once:
  // a second time is a conflict. So is a slot that is held by another claim than `claim`.
  Answer Redeem(const ClaimRecord& record, Relink relink, Claim& claim);

  // Validates, and then publishes a new generation: every reference and claim goes stale. Returns
  // those who held a slot, sorted.
  Result<std::vector<Occupant>> Reload(GraphDefinition definition);

  // Gives the graph up. Every later call is refused as stale.
  void Release();
  bool stale() const { return released_; }

  // For a checkpoint of the whole simulation: the body, the generation and the tickets, but not the
  // definition, and not the slots, which the runtimes' snapshots then redeem. Those get their own
  // tickets back and stay unredeemed, so that a checkpoint leaves no mark. To restore, first give
  // the graph the definition that it had. Earlier references and claims go stale.
  void Persist(Archive& archive);

 private:
  friend class Claim;
  friend class NodeRef;

  // What tells one claim from all others: another process may have issued the same ticket. In a
  // free slot, the ticket is 0.
  struct Reservation {
    uint64_t ticket = 0;
    Occupant occupant;

    auto operator<=>(const Reservation&) const = default;
    void Persist(Archive& archive);
  };

  AnchorGraph() = default;

  // Makes `edition` the current one, with every slot free. Returns those who held one, sorted.
  std::vector<Occupant> Publish(GraphEdition edition);
  bool Owns(const NodeRef& node) const { return !released_ && node.edition_ == edition_; }
  bool IsCurrent(const Claim& claim) const;
  Reservation& SlotAt(size_t node, int32_t slot);
  static Claim ClaimOf(const NodeRef& node, int32_t slot, const Reservation& reservation);
  void Grant(const NodeRef& node, int32_t slot, const Reservation& reservation, Claim& claim);
  bool MayEnter(const Arc& arc, const RouteRequest& request) const;

  std::shared_ptr<const GraphEdition> edition_;
  std::vector<std::vector<Arc>> arcs_;           // For each node.
  std::vector<std::vector<Reservation>> slots_;  // For each node.
  uint64_t last_ticket_ = 0;
  std::set<Reservation> redeemed_;
  std::set<Reservation> checkpointed_;  // Held when a checkpoint was saved, and not yet taken back.
  bool released_ = false;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_ANCHOR_GRAPH_H_
