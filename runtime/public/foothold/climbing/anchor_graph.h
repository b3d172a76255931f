// An anchor graph that is bound to a body, and tracks who holds each of its slots.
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

// One generation of a bound graph. It is immutable, and NodeRefs keep it alive.
struct GraphEdition {
  std::string name;
  BodyHandle body;
  uint64_t generation = 1;
  GraphDefinition definition;
};

// Refers to a node in one generation of a bound graph. It does not keep the graph alive, and
// copying it allocates nothing. A default NodeRef is null, and counts as stale.
class NodeRef {
 public:
  NodeRef() = default;

  explicit operator bool() const { return edition_ != nullptr; }
  // graph_id() and node() work on a stale reference too, but require one that is not null.
  const std::string& graph_id() const { return edition().definition.id; }
  const AnchorNode& node() const { return edition().definition.nodes[index_]; }
  size_t index() const { return index_; }
  uint64_t generation() const { return edition_ ? edition_->generation : 0; }

  // Null once the graph has been destroyed, released or reloaded.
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

// A claim as a snapshot stores it. Unlike a Claim, it does not own the slot.
struct ClaimRecord {
  std::string graph_name;
  std::string graph_id;
  uint64_t generation = 0;
  BodyHandle body;
  std::string node_id;
  int32_t slot = 0;
  Occupant occupant;
  uint64_t ticket = 0;  // Unique among the claims that a graph has issued.
};

// Move-only ownership of a slot, issued by a graph. Destroying or assigning to a claim frees its
// slot, if the claim is still good(). A default Claim is null.
class Claim {
 public:
  Claim() = default;
  Claim(Claim&& other) noexcept;
  Claim& operator=(Claim&& other) noexcept;
  ~Claim();

  explicit operator bool() const { return static_cast<bool>(node_); }
  // False once the graph is destroyed or reloaded, or a restore has given the slot a new owner.
  bool good() const;
  const NodeRef& node() const { return node_; }
  int32_t slot() const { return slot_; }
  const Occupant& occupant() const { return occupant_; }
  // Requires a claim that is not null. It may be stale.
  ClaimRecord Record() const;

 private:
  friend class AnchorGraph;

  void FreeSlot();

  NodeRef node_;
  int32_t slot_ = 0;
  Occupant occupant_;
  uint64_t ticket_ = 0;
};

// A node in the world's frame, at the current pose of the graph's body.
struct ResolvedNode {
  Grip grip;
  Vec3 velocity;  // Of the grip's position.
};

// An edge, in a direction in which it can be crossed.
struct Arc {
  size_t to = 0;  // An index into the definition's nodes.
  const AnchorEdge* edge = nullptr;
};

struct RouteRequest {
  NodeRef from;
  NodeRef to;
  Tags tags;                // The route uses only edges that require a subset of these.
  bool avoid_full = false;  // Skips nodes with no free slot, unless `asker` holds one.
  Occupant asker;           // Both ids are zero, or neither.
  int32_t visit_limit = 4096;
};

struct AnchorRoute {
  std::vector<NodeRef> nodes;
  std::vector<EdgeKind> edges;  // edges[i] leads from nodes[i] to nodes[i + 1].
  double length = 0;
};

// How a restore finds the bodies and graphs that a snapshot refers to.
enum class Relink : uint8_t {
  kSameWorld,     // By the saved handles and generations, which must still be valid.
  kRebuiltWorld,  // By the bodies' persistent ids and the graphs' names.
  // Like kSameWorld, for use right after AnchorGraph::Persist() has restored the graphs. A claim
  // that had lost its slot to a restore comes back stale.
  kCheckpoint,
};

// The graph keeps no pointer to the world. A NodeRef or Claim that is stale, or from another graph,
// is refused as kStaleHandle. Moving on a graph allocates nothing, but FindRoute() does.
class AnchorGraph : public std::enable_shared_from_this<AnchorGraph> {
 public:
  // In snapshots, `name` distinguishes bindings of the same definition. Default: the graph's id.
  static Result<std::shared_ptr<AnchorGraph>> Bind(GraphDefinition definition,
                                                   const CollisionWorld& world, BodyHandle body,
                                                   std::string name = "");

  const std::string& name() const { return edition_->name; }
  BodyHandle body() const { return edition_->body; }
  // The first is 1.
  uint64_t generation() const { return edition_->generation; }
  // In canonical order. Valid until the next reload.
  const GraphDefinition& definition() const { return edition_->definition; }

  // Null if there is no such node, or the graph is stale.
  NodeRef Node(std::string_view id) const;
  NodeRef NodeAt(size_t index) const;
  // Sorted by edge kind, and then by destination. Valid until the next reload.
  std::span<const Arc> ArcsFrom(size_t index) const;
  // Also refused as kStaleHandle if the graph's body has been destroyed.
  Answer Resolve(const CollisionWorld& world, const NodeRef& node, ResolvedNode& resolved) const;
  // Finds the shortest route by length. Ties are broken deterministically.
  Answer FindRoute(const RouteRequest& request, AnchorRoute& route) const;

  // Takes the lowest free slot, and assigns it to `claim`. A full node is refused as kConflict.
  Answer Reserve(const NodeRef& node, const Occupant& occupant, Claim& claim);
  // Frees the slot, and leaves `claim` null.
  Answer Release(Claim& claim);
  // 0 for a stale reference.
  int32_t FreeSlots(const NodeRef& node) const;
  size_t reservation_count() const;
  // Who holds a slot. Both ids are zero if nobody does, or there is no such slot.
  Occupant HolderOf(const NodeRef& node, int32_t slot) const;

  // Turns a saved record into a claim on the same slot, and assigns it to `claim`. If the original
  // Claim still holds the slot, it goes stale. Refused as kConflict if the record was redeemed
  // before, or if any other claim, except `claim` itself, holds the slot.
  Answer Redeem(const ClaimRecord& record, Relink relink, Claim& claim);

  // Validates the definition and starts a new generation, which makes every NodeRef and Claim
  // stale. Returns the occupants that lost a slot, sorted.
  Result<std::vector<Occupant>> Reload(GraphDefinition definition);

  // Frees all slots. Every later call is refused as stale.
  void Release();
  bool stale() const { return released_; }

  // For a checkpoint of a whole simulation. Saves the body, the generation and the tickets, but not
  // the definition: before restoring, give the graph the definition that it had. A restore makes
  // earlier NodeRefs and Claims stale, and frees all slots. Each runtime's restore then takes back
  // its slot with its old ticket, so a resumed run matches one that was never interrupted.
  void Persist(Archive& archive);

 private:
  friend class Claim;
  friend class NodeRef;

  // Identifies a claim. The ticket alone would not, since another process may have issued the same
  // number. A free slot has ticket 0.
  struct Reservation {
    uint64_t ticket = 0;
    Occupant occupant;

    auto operator<=>(const Reservation&) const = default;
    void Persist(Archive& archive);
  };

  AnchorGraph() = default;

  // Makes `edition` current, and frees every slot. Returns the former occupants, sorted.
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
  std::set<Reservation> checkpointed_;  // Held at the checkpoint, and not yet taken back.
  bool released_ = false;
};

}  // namespace foothold::climbing

#endif  // FOOTHOLD_CLIMBING_ANCHOR_GRAPH_H_
