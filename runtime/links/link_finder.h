// Keeps a map's links in step with the world and its anchor graphs.
//
// On each tick, once the world has moved:
//
//   surveyor.SurveyChanges();
//   finder.Update(graphs);
//   world.ClearChanges();
//   navigator.Update(tick, editor.Commit());
#ifndef FOOTHOLD_RUNTIME_LINKS_LINK_FINDER_H_
#define FOOTHOLD_RUNTIME_LINKS_LINK_FINDER_H_

#include <cstdint>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/links/abilities.h"
#include "foothold/nav/map_editor.h"
#include "runtime/links/edge_links.h"
#include "runtime/links/link_validator.h"

namespace foothold::links {

// A link keeps its generation for as long as its steps give the same result. No link leads from,
// over or onto a moving body.
class LinkFinder {
  struct Climber;

 public:
  // What a finder knows beyond the links on its map.
  class Findings {
    friend class LinkFinder;
    std::vector<Climber> climbers_;
    int64_t checks_ = 0;
  };

  // Both must outlive the finder, which makes all the links of the profiles that it is given.
  LinkFinder(const CollisionWorld& world, nav::MapEditor& editor, double tick_seconds)
      : world_(world), editor_(editor), tick_seconds_(tick_seconds) {}

  // Adds a profile, or replaces its abilities. The next Update() rebuilds all its links.
  void SetAbilities(Abilities abilities);
  // Finds links again near the world's changes, and on graphs that changed. The caller must then
  // commit the edits and clear the change feed.
  void Update(Graphs graphs);

  // The number of link steps tried so far, which measures the finder's work.
  int64_t checks() const { return checks_; }

  Findings findings() const;
  // Goes on where another finder was. Requires the same abilities, and a copy of that one's map.
  void Adopt(const Findings& findings);

  // Restoring needs the same abilities to have been set.
  void Persist(Archive& archive);

 private:
  struct Listed {
    nav::Cell from;
    uint64_t id = 0;

    void Persist(Archive& archive) { archive.Field("from", from).Unbounded("id", id); }
  };
  // What was last seen of a graph.
  struct Survey {
    uint64_t state = 0;  // A digest of the graph's generation, body and pose.
    bool needs_retry = false;
    Rect area = {{kInfinity, kInfinity}, {-kInfinity, -kInfinity}};
    std::vector<Listed> links;

    void Persist(Archive& archive);
  };
  struct Climber {
    Abilities abilities;
    uint64_t generation = 0;
    bool surveyed = false;
    std::vector<EdgeTile> tiles_to_retry;  // A body was moving there at the last update.
    std::vector<EdgeTile> slanted_tiles;   // Sorted. Their links may run at an angle.
    std::vector<Survey> graphs;

    void Persist(Archive& archive);
  };

  void UpdateEdges(LinkValidator& validator, Climber& climber);
  void UpdateGraph(LinkValidator& validator, size_t index, Survey& survey);
  // Puts `found` on the map, with those of `old` that still work. Returns them all.
  std::vector<Listed> Replace(LinkValidator& validator, const std::vector<nav::SharedLink>& old,
                              std::vector<nav::Link> found, uint64_t source);

  const CollisionWorld& world_;
  nav::MapEditor& editor_;
  double tick_seconds_;
  std::vector<Climber> climbers_;
  int64_t checks_ = 0;
};

}  // namespace foothold::links

#endif  // FOOTHOLD_RUNTIME_LINKS_LINK_FINDER_H_
