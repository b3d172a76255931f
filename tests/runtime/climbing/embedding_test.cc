// The example of docs/climbing.md.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "foothold/climbing/built_in.h"
#include "foothold/climbing/runtime.h"
#include "foothold/geometry/shape_world.h"
#include "tests/support/files.h"

namespace foothold::climbing {
namespace {

// Example begins.
Vec3 MantleOntoABlock(std::vector<EventKind>& heard) {
  ShapeWorld world;
  world.AddBody(GroundShape{});
  world.AddBox({{1, -2, 0}, {4, 2, 1.4}});

  Runtime runtime(*SharedProfile::Make(BuiltInProfile()));
  FOOTHOLD_CHECK(runtime.Place(world, {0, 0, 0}).ok(), "it can stand there");
  Frame frame;
  for (Tick tick = 0; tick < 90; ++tick) {
    const Context context = {world, tick};
    if (tick == 5) static_cast<void>(runtime.Press(Command::kClimb, tick));
    static_cast<void>(runtime.BeginFromInput(context));  // Mostly there is nothing to begin.
    if (!runtime.Step(context, 1.0 / 60, {}, frame).ok()) break;
    for (const Event& event : runtime.DrainEvents()) heard.push_back(event.kind());
  }
  return frame.feet;
}
// Example ends.

TEST(ClimbingExample, Works) {
  using enum EventKind;
  std::vector<EventKind> heard;
  EXPECT_NEAR(Distance(MantleOntoABlock(heard), {1.48, 0, 1.4}), 0, 1e-3);
  EXPECT_THAT(heard, testing::ElementsAre(kStarted, kContactLeftHand, kContactRightHand, kLanded,
                                          kCompleted));
}

TEST(ClimbingExample, IsWhatTheManualShows) {
  const std::string source = Contents("tests/runtime/climbing/embedding_test.cc");
  const size_t begin = source.find("Vec3 MantleOntoABlock");
  EXPECT_THAT(Contents("docs/climbing.md"),
              testing::HasSubstr(source.substr(begin, source.find("// Example ends.") - begin)));
}

}  // namespace
}  // namespace foothold::climbing
