#include "runtime/climbing/codec/documents.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace foothold::climbing {
namespace {

TEST(Documents, TheAcceptanceFilesLoad) {
  const Profile profile = *DecodeProfile(Contents("tests/acceptance/parkour.json"));
  EXPECT_EQ(*DecodeProfile(Encode(profile)), profile);
  const GraphDefinition graph = *DecodeGraph(Contents("tests/acceptance/ledge.json"));
  EXPECT_EQ(graph.nodes[1].grip.position, (Vec3{1, 0.25, 1.5}));
  EXPECT_EQ(*DecodeGraph(Encode(graph)), graph);
}

}  // namespace
}  // namespace foothold::climbing
