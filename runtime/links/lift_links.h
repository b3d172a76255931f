// Keeps a map's rides in step with the world: one link from each landing of a lift to each landing
// at its other rests.
#ifndef FOOTHOLD_RUNTIME_LINKS_LIFT_LINKS_H_
#define FOOTHOLD_RUNTIME_LINKS_LIFT_LINKS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/links/lift.h"
#include "foothold/nav/map_editor.h"

namespace foothold::links {

// The recipe of a ride's link. Its course is the landing, the middle of the deck at each rest, and
// the other landing.
struct Ride {
  uint32_t lift = 0;
  uint32_t from_rest = 0;
  uint32_t to_rest = 0;

  void Persist(Archive& archive) {
    archive.Field("lift", lift).Field("from_rest", from_rest).Field("to_rest", to_rest);
  }
};

// A ride does not depend on where its lift is, so a path over it stays valid while the lift moves.
class LiftLinks {
 public:
  // The world and the editor must outlive this object.
  LiftLinks(const CollisionWorld& world, nav::MapEditor& editor, std::span<const Lift> lifts);

  // Finds the rides again near the world's changes. The caller must then commit the edits.
  void Update();

  void Persist(Archive& archive) { archive.Each("shafts", shafts_); }

 private:
  struct Listed {
    nav::Cell from;
    uint64_t id = 0;

    bool operator==(const Listed&) const = default;
    void Persist(Archive& archive) { archive.Field("from", from).Unbounded("id", id); }
  };
  struct Shaft {
    Lift lift;
    Aabb surroundings;  // All that its rides depend on.
    bool surveyed = false;
    std::vector<Listed> links;

    void Persist(Archive& archive) { archive.Field("surveyed", surveyed).Field("links", links); }
  };

  const CollisionWorld& world_;
  nav::MapEditor& editor_;
  std::vector<Shaft> shafts_;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_LIFT_LINKS_H_
