// The document that NavWorld::Save() writes. docs/embedding.md describes its bytes.
//
// Players keep saved games across a game's updates, so these structs are a released format. To
// change one, raise kSaveVersion, go on reading the old versions, and add a file of the new one to
// tests/runtime/nav_world/formats.
#ifndef FOOTHOLD_RUNTIME_NAV_WORLD_SAVE_DOCUMENT_H_
#define FOOTHOLD_RUNTIME_NAV_WORLD_SAVE_DOCUMENT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/navigation.h"
#include "runtime/nav_world/map_tracker.h"

namespace foothold::nav {

inline constexpr uint32_t kSaveVersion = 1;

struct SavedAgent {
  AgentHandle handle;
  ProfileId profile = 0;
  bool own_mover = false;
  Vec3 feet;
  double heading_radians = 0;
  BodyHandle support;
  Intent intent = Intent::kRest;
  Vec3 goal;
  AgentHandle quarry;
  std::vector<Vec3> given_path;  // What is left of it.

  void Persist(Archive& archive);
};

struct SaveDocument {
  static Result<SaveDocument> Decode(std::string_view bytes);
  std::string Encode();

  // What any later build can read.
  uint32_t id = 0;
  Grid grid;
  Tick ticks = 0;
  uint32_t last_generation = 0;
  std::vector<MapTracker::CostEdit> costs;       // Where the map's differ from the definition's.
  std::vector<MapTracker::CostEdit> cost_edits;  // Made since the last Step().
  std::vector<SavedAgent> agents;                // In the order of their slots.

  // All the state, as Persist() lists it. It means something only where `fingerprint` matches.
  uint64_t fingerprint = 0;
  std::string exact_state;

  void Persist(Archive& archive);
};

}  // namespace foothold::nav

#endif  // FOOTHOLD_RUNTIME_NAV_WORLD_SAVE_DOCUMENT_H_
