// Runs `foothold inspect` on scenarios that a test writes.
#ifndef FOOTHOLD_TESTS_SIM_INSPECT_INSPECTING_H_
#define FOOTHOLD_TESTS_SIM_INSPECT_INSPECTING_H_

#include <gtest/gtest.h>

#include <format>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "foothold/core/vec.h"
#include "tests/sim/cli/program.h"
#include "tests/support/files.h"

namespace foothold::sim {

class Inspecting : public testing::Test {
 protected:
  // A body between two corners. `more` is further fields.
  static std::string Box(const std::string& name, const Vec3& min, const Vec3& max,
                         const std::string& more = "") {
    const Vec3 size = max - min;
    const Vec3 middle = (min + max) / 2;
    return std::format(
        "bodies {{ name: \"{}\" box {{ x: {} y: {} z: {} }} position {{ x: {} y: {} z: {} }} {} "
        "}}\n",
        name, size.x, size.y, size.z, middle.x, middle.y, middle.z, more);
  }

  // A ladder 3 m high on the plane x = 6. At a yaw of -90 it faces west.
  std::string Ladder(int yaw_degrees, double foot = 0) const {
    folder.Write("ladder.json", Contents("scenarios/library/anchors/ladder.json"));
    return std::format(R"(
        bodies {{ name: "ladder" box {{ x: 0.6 y: 0.1 z: 3 }} position {{ x: 6.05 y: 4.125 z: {} }}
                  yaw_degrees: {} }}
        anchor_graphs {{ name: "ladder" body: "ladder" file: "ladder.json" }})",
                       foot + 1.5, yaw_degrees);
  }

  // Writes a scenario whose map is 12 m by 8 m.
  void Level(const std::string& bodies,
             const std::string& rest = R"(profiles { name: "climber" climbing {} })") const {
    folder.Write("level.txtpb",
                 std::format("max_ticks: 30 world {{ grid {{ open {{ columns: 48 rows: 32 }} "
                             "cell_size: 0.25 }}\n{} }}\n{}",
                             bodies, rest));
  }

  std::string Path(const std::string& name) const { return folder.path() / name; }
  Outcome Inspect(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"inspect", Path("level.txtpb")});
    return Foothold(options);
  }
  nlohmann::json Report(std::vector<std::string> options = {}) const {
    options.emplace_back("--json");
    const Outcome outcome = Inspect(options);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  ScratchFolder folder;
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_TESTS_SIM_INSPECT_INSPECTING_H_
