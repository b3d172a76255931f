// A way from one standing place to another that is no walk: a vault, a ladder, a ledge.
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

// Whoever finds links chooses both numbers. A path holds for as long as the map has a link with
// both, so a link that comes back as it was mends the paths that use it.
struct LinkRef {
  uint64_t id = 0;          // Tells it from the other links that leave its cell.
  uint64_t generation = 0;  // Differs whenever its course, its cost or what it depends on does.

  bool operator==(const LinkRef&) const = default;
  void Persist(Archive& archive) {
    archive.Unbounded("id", id).Unbounded("generation", generation);
  }
};

// One-way, and for one profile.
struct Link {
  LinkRef ref;
  ProfileId profile = 0;
  Location from;
  Location to;
  double cost = 0;  // In metres of plain ground. Positive.
  // Where the feet go, from the centre of `from` to that of `to`. Solid agents keep clear of it.
  std::vector<Vec3> course;
  std::string recipe;  // How it is crossed. Only the LinkDriver reads this.

  // Of the course, heights included. It takes up this much of a path.
  double length() const;

  bool operator==(const Link&) const = default;
  void Persist(Archive& archive);
};

using SharedLink = std::shared_ptr<const Link>;

}  // namespace foothold::nav

#endif  // FOOTHOLD_NAV_LINK_H_
