// A connection between two standing places that is not walked, such as a vault or a ladder.
#ifndef FOOTHOLD_NAV_LINK_H_
#define FOOTHOLD_NAV_LINK_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "foothold/core/archive.h"
#include "foothold/nav/grid.h"
#include "foothold/nav/profile.h"

namespace foothold::nav {

// Identifies a link. The code that creates the link chooses both numbers. A path is valid while the
// map has a link with both, so restoring a link unchanged makes its paths valid again.
struct LinkRef {
  uint64_t id = 0;          // Unique among the links that start in the same cell.
  uint64_t generation = 0;  // Changes with the link's course, its cost or what it depends on.

  bool operator==(const LinkRef&) const = default;
  void Persist(Archive& archive) {
    archive.Unbounded("id", id).Unbounded("generation", generation);
  }
};

// A link is one-way, and belongs to one profile.
struct Link {
  LinkRef ref;
  ProfileId profile = 0;
  Location from;
  Location to;
  double cost = 0;  // In metres of plain ground. Positive.
  // The line that the feet follow, between the standing points of `from` and `to`. Other solid
  // agents keep clear of it.
  std::vector<Vec3> course;
  std::string recipe;  // How to cross the link. Only the LinkDriver reads this.

  // The 3D length of `course`, which is also the length that the link adds to a path.
  double length() const;

  bool operator==(const Link&) const = default;
  void Persist(Archive& archive);
};

using SharedLink = std::shared_ptr<const Link>;

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_LINK_H_
