// Random obstacles, approaches and commands, all drawn from one seed.
#ifndef FOOTHOLD_TESTS_RUNTIME_CLIMBING_PROPERTIES_RANDOM_COURSE_H_
#define FOOTHOLD_TESTS_RUNTIME_CLIMBING_PROPERTIES_RANDOM_COURSE_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/core/random.h"
#include "tests/runtime/climbing/stage.h"

namespace foothold::climbing {

struct Course {
  // Boxes ahead of the origin: walls, blocks, rails, shelves and ceilings, some turned or tilted.
  explicit Course(uint64_t seed);

  // Adds the obstacles in the given order, or as they were drawn, and puts the character at the
  // start.
  void Build(Stage& stage, const std::vector<size_t>& order = {}) const;

  Profile profile;
  std::vector<PosedShape> obstacles;
  MoverState start;
};

// Makes one random call that may be refused, or changes the wanted velocity.
Answer RandomCall(RandomStream& random, Stage& stage);

}  // namespace foothold::climbing

#endif  // FOOTHOLD_TESTS_RUNTIME_CLIMBING_PROPERTIES_RANDOM_COURSE_H_
