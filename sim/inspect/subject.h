// One profile in a run's world, with the map that it plans on.
#ifndef FOOTHOLD_SIM_INSPECT_SUBJECT_H_
#define FOOTHOLD_SIM_INSPECT_SUBJECT_H_

#include <optional>
#include <string>
#include <vector>

#include "foothold/links/abilities.h"
#include "foothold/nav/nav_map.h"
#include "sim/engine/simulation.h"

namespace foothold::sim {

// Valid until the simulation next steps. It reads the run, and changes nothing in it.
class Subject {
 public:
  // `profile` is one of the scenario's, or empty for the default. Check() must accept it, as it
  // does any that an agent has. What the run's own map lacks of the profile is built here.
  Subject(const Simulation& simulation, const std::string& profile);
  // Fails if no map of the run's grid can hold the profile.
  static Status Check(const Simulation& simulation, const std::string& profile);

  const std::string& name() const { return name_; }
  const CollisionWorld& world() const { return simulation_.world().collision(); }
  const nav::NavMap& map() const { return own_ ? *own_ : simulation_.world().map(); }
  nav::ProfileId id() const { return id_; }
  const nav::Profile& profile() const { return map().profile(id_); }
  // Unset if the profile does not climb.
  const std::optional<links::Abilities>& abilities() const { return abilities_; }
  links::Graphs graphs() const { return simulation_.graph_set().graphs(); }
  double tick_seconds() const { return TickSeconds(simulation_.scenario().spec); }

  // Empty for a body that the scenario gave no name, such as a grid's walls.
  std::string NameOf(BodyHandle body) const;
  // Each of the scenario's climbing actions that the profile may not begin, and why.
  std::vector<std::string> BarredActions() const;

 private:
  const Simulation& simulation_;
  const v1::Profile& spec_;
  std::string name_;
  nav::ProfileId id_ = 0;
  std::optional<links::Abilities> abilities_;
  std::optional<nav::NavMap> own_;
};

// What reports call a profile.
inline std::string ProfileLabel(const std::string& name) { return name.empty() ? "default" : name; }

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_INSPECT_SUBJECT_H_
