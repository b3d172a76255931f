// A scenario under construction, and the stages of the generator that add to it.
//
// Never draw two random numbers in the arguments of one call, or on both sides of an operator,
// because compilers evaluate those in different orders. Braced lists are safe.
#ifndef FOOTHOLD_SIM_SOAK_GENERATOR_SCENARIO_BUILDER_H_
#define FOOTHOLD_SIM_SOAK_GENERATOR_SCENARIO_BUILDER_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foothold/climbing/graph_definition.h"
#include "foothold/geometry/pose.h"
#include "runtime/core/random.h"
#include "scenarios/maps/grid_map.h"
#include "sim/soak/generated_scenario.h"

namespace foothold::sim {

// Stores `point` in `field`, rounded to millimetres so that the file is easy to read.
void Put(const Vec3& point, v1::Vec3* field);

class ScenarioBuilder {
 public:
  // An object to climb. Climbers approach it from its local +Y side.
  struct Prop {
    std::string body;
    Pose pose;  // The pose of the middle of its underside.
    int yaw_degrees = 0;
    Vec3 size;
    std::optional<climbing::GraphDefinition> graph;  // Named like the body.
  };

  ScenarioBuilder(uint64_t seed, int attempt);

  // Whether this seed enables the feature. Requires one of FeatureNames().
  bool Has(std::string_view feature) const;
  v1::Scenario& spec() { return generated.spec; }

  bool Chance(double probability) { return random_.Chance(probability); }
  int Between(int low, int high) { return random_.Between(low, high); }
  // A random number, rounded to two decimals.
  double Number(double low, double high);
  template <typename T>
  T OneOf(std::initializer_list<T> choices) {
    return choices.begin()[random_.Below(choices.size())];
  }
  template <typename List>
  auto& AnyOf(List& list) {
    return list[static_cast<int>(random_.Below(list.size()))];
  }
  // A random yaw in degrees, usually a multiple of 90.
  int Yaw() { return Chance(0.6) ? 90 * Between(0, 3) : Between(0, 359); }

  int Ticks(double seconds) const;
  // A random tick before calm_tick.
  int AnyTick() { return Between(0, calm_tick - 1); }
  v1::Event& EventAt(int tick);

  // A point on the ground at least `clearance` from the walls and from every place given to Take(),
  // if such a point can be found.
  std::optional<Vec3> FreePlace(double clearance);
  void Take(const Vec3& place, double radius) { taken_.push_back({place.xy(), radius}); }
  // The body's name is `kind` followed by a number.
  v1::Body& AddBody(std::string_view kind, const Vec3& centre, int yaw_degrees = 0);
  v1::Body& AddBox(std::string_view kind, const Vec3& size, const Vec3& centre,
                   int yaw_degrees = 0);
  // Returns `name`.
  const std::string& AddFile(const std::string& name, std::string content);

  GeneratedScenario generated;
  int calm_tick = 0;         // No disturbance happens from this tick on.
  scenarios::GridMap floor;  // The grid or, if there is none, the area in use.
  std::vector<Vec3> tops;    // Places to stand above the ground.
  std::vector<Prop> props;

 private:
  struct Disc {
    Vec2 centre;
    double radius = 0;
  };

  RandomStream random_;
  std::vector<Disc> taken_;
};

// The stages, in the order in which they run.
void GenerateGround(ScenarioBuilder& builder);
void GenerateLevel(ScenarioBuilder& builder);
void GenerateProps(ScenarioBuilder& builder);
void GenerateBodies(ScenarioBuilder& builder);
void GenerateClimbers(ScenarioBuilder& builder);
void GenerateWalkers(ScenarioBuilder& builder);
void GenerateNavigation(ScenarioBuilder& builder);
void GenerateKnowledge(ScenarioBuilder& builder);
void TurnBoxesIntoMeshes(ScenarioBuilder& builder);
// Adds movers, kinds of churn, patches, hinges and loops. It has a random stream of its own.
void GenerateMovers(ScenarioBuilder& builder);

// Adds a profile that climbs, with the documents that it needs.
v1::Profile& GenerateClimbingProfile(ScenarioBuilder& builder, const std::string& name);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_SOAK_GENERATOR_SCENARIO_BUILDER_H_
