// A scenario's messages in the runtime's terms, and the errors of binding them to a world.
#ifndef FOOTHOLD_SIM_ENGINE_TRANSLATION_H_
#define FOOTHOLD_SIM_ENGINE_TRANSLATION_H_

#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/character.h"
#include "foothold/core/result.h"
#include "foothold/nav/knowledge.h"
#include "foothold/nav/planner.h"
#include "foothold/nav/profile.h"
#include "foothold/nav/settings.h"
#include "scenarios/scenario.h"
#include "sim/physics/physics_world.h"

namespace foothold::sim {

inline Vec3 ToVec3(const v1::Vec3& v) { return {v.x(), v.y(), v.z()}; }
inline double TickSeconds(const v1::Scenario& spec) { return 1.0 / spec.tick_rate_hz(); }

BodyDefinition ToBody(const v1::Body& body);
BodyDefinition ToBody(const v1::Mesh& spec, std::shared_ptr<const TriangleMesh> mesh);
Ground ToGround(const v1::World& world);
nav::Profile ToProfile(const scenarios::Scenario& scenario, const v1::Profile& profile);
climbing::Character ToCharacter(const v1::Profile& profile);
nav::Settings ToSettings(const v1::Scenario& spec);
std::optional<nav::Knowledge> ToKnowledge(const v1::Scenario& spec, uint64_t seed);
nav::PlannerSettings ToPlannerSettings(const v1::Scenario& spec);

// The side of churn's obstacles, in cells.
int ChurnSide(const v1::Churn& churn, double cell_size);
// Whether pictures of the scenario's world have +Y up. Otherwise row 0 is on top.
bool IsDrawnYUp(const scenarios::Scenario& scenario);

// The distinct profiles that agents use. Each adds a layer of nodes to the map.
class ProfileList {
 public:
  explicit ProfileList(const scenarios::Scenario& scenario);

  const std::vector<nav::Profile>& profiles() const { return profiles_; }
  const std::vector<std::string>& names() const { return names_; }
  // Requires a name that an agent, crowd or event uses.
  nav::ProfileId IdOf(std::string_view name) const;

 private:
  std::vector<std::string> names_;
  std::vector<nav::Profile> profiles_;
};

// The code for a scenario's errors that show only once its world is built.
inline constexpr std::string_view kDoesNotFit = "scenario.does_not_fit";
Error BindingError(const scenarios::Scenario& scenario, std::string_view field,
                   std::string message);

// The index of the body that `field` names. A mover cannot be named.
Result<size_t> FindNamedBody(const scenarios::Scenario& scenario, const PhysicsWorld& physics,
                             const std::string& name, std::string_view field);

// For a call whose arguments the loader or the engine has already checked. A refusal fails the run.
inline void Expect(const Status& status) {
  if (!status.ok()) FailInvariant(status.error().ToString().c_str(), __FILE_NAME__, __LINE__);
}

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_TRANSLATION_H_
