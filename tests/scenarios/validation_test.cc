#include <gmock/gmock.h>

#include <format>
#include <set>
#include <string>
#include <string_view>

#include "scenarios/loading/stages.h"
#include "tests/scenarios/helpers.h"

namespace foothold::scenarios {
namespace {

using ::testing::HasSubstr;

struct Case {
  std::string_view text;
  std::string_view fault;
};

void ExpectFaults(std::initializer_list<Case> cases) {
  for (const auto& [text, fault] : cases)
    EXPECT_THAT(Fault(FromText(text)), HasSubstr(fault)) << text;
}

// The path of one instance of each floating-point field below `type`.
void CollectReals(const google::protobuf::Descriptor& type, const std::string& path,
                  std::set<std::string>& paths) {
  for (int i = 0; i < type.field_count(); ++i) {
    const Field& field = *type.field(i);
    std::string place = FieldPath(path, field.name());
    if (field.is_repeated()) place += field.is_map() ? "[\"~\"]" : "[0]";
    const Field& value = field.is_map() ? *field.message_type()->map_value() : field;
    if (value.type() == Field::TYPE_DOUBLE) {
      paths.insert(place);
    } else if (value.message_type() != nullptr) {
      CollectReals(*value.message_type(), place, paths);
    }
  }
}

// This also catches a new field that was given no range.
TEST(Validation, RefusesNonFiniteAndAbsurdValuesInEveryField) {
  std::set<std::string> paths;
  CollectReals(*v1::Scenario::descriptor(), "", paths);
  ASSERT_GT(paths.size(), 70);
  // Fields for which zero is wrong, and which would otherwise be blamed first.
  const std::map<std::string, std::string> siblings = {
      {"world.bodies[0].cylinder.height", "world { bodies { cylinder { radius: 1 } } }"},
      {"world.bodies[0].capsule.height", "world { bodies { capsule { radius: 1 } } }"},
      {"knowledge.sensing.field_of_view_degrees", "knowledge { sensing { range: 1 } }"},
      {"knowledge.sensing.false_obstacles_per_second", "knowledge { sensing { range: 1 } }"},
      {"knowledge.sensing.forget_seconds", "knowledge { sensing { range: 1 } }"}};
  for (const std::string& path : paths) {
    for (const std::string value : {"nan", "inf", "-inf", "1e300", "-1e300"}) {
      if (path.starts_with("expect") && value.ends_with("300")) continue;
      const std::string assignment = std::format("{}={}", path, value);
      EXPECT_THAT(Fault(FromText(siblings.contains(path) ? siblings.at(path) : "", {assignment})),
                  HasSubstr(std::format("[scenario.invalid_value] --set {}: must be", assignment)));
    }
  }
}

TEST(Validation, GivesTheLineThePathAndTheCause) {
  EXPECT_EQ(
      Fault(FromText("agents {\n name: 'a'\n start { y: nan }\n}")),
      "[scenario.invalid_value] s.txtpb:3: agents[0].start.y: must be a finite number, not NaN");
  EXPECT_EQ(Fault(FromText("world { grid {\n rows: '...'\n rows: '..'\n} }")),
            "[scenario.invalid_value] s.txtpb:3: world.grid.rows[1]: ragged map: this row has 2 "
            "cells, but the map is 3 wide");
  EXPECT_EQ(Fault(FromText("profiles { name: 'wide' }\nagents { name: 'a' profile: 'wdie' }")),
            "[scenario.unknown_name] s.txtpb:2: agents[0].profile: unknown profile 'wdie'; did you "
            "mean 'wide'?");
}

TEST(Validation, RefusesAnUnknownEnumNumberInBinary) {
  v1::Scenario spec;
  spec.mutable_navigation()->GetReflection()->SetEnumValue(
      spec.mutable_navigation(), v1::Navigation::descriptor()->FindFieldByName("response"), 9);
  EXPECT_THAT(
      Fault(ParseScenario(spec.SerializeAsString(), Format::kBinary, "s")),
      HasSubstr("s: navigation.response: must be one of REVALIDATE, REPLAN, REPAIR, WAIT, not 9"));
}

TEST(Validation, ChecksGrids) {
  ExpectFaults({
      {"world { grid {} }", "needs one of file, rows, open and generate"},
      {"world { grid { rows: '.' open { columns: 1 rows: 1 } } }", "either 'rows' or 'open'"},
      {"world { grid { open { columns: 4 } } }", "open.rows: must be from 1 to 8192, not 0"},
      {"world { grid { rows: '' } }", "a row cannot be empty"},
      {"world { grid { rows: '.é' } }", "unknown map character 'é' at position 2"},
      {"world { grid { rows: '.' cell_size: 0 } }", "cell_size: must be from 0.001"},
      {"world { grid { rows: '~' costs { key: '~' } } }", "costs[\"~\"]: must be from 0.000001"},
      {"world { grid { rows: '.' costs { key: '#' value: 2 } } }", "'#' is a wall"},
      {"world { grid { rows: '.' costs { key: '.' value: 2 } } }", "always costs 1"},
      {"world { grid { rows: '.' costs { key: 'ab' value: 2 } } }", "one visible ASCII character"},
      {"world { grid { generate {} } }", "needs a layout"},
      {"world { grid { generate { width: 10 warehouse {} } } }", "needs a width of 18 m"},
      {"world { grid { generate { rooms { door_width: 9 } } } }", "not be more than room_size"},
      {"world { grid { generate { maze { loops: 1.5 } } } }", "loops: must be from 0 to 1"},
  });
}

TEST(Validation, ChecksBodiesAndProfiles) {
  ExpectFaults({
      {"world { bodies { sphere_radius: 1 } }", "bodies[0]: needs a name"},
      {"world { bodies { name: 'b' } }", "needs a shape"},
      {"world { bodies { name: 'b' box { x: 1 z: 1 } } }", "box.y: must be from"},
      {"world { bodies { name: 'b' sphere_radius: -1 } }", "sphere_radius: must be from"},
      {"world { bodies { name: 'b' capsule { radius: 1 height: 1 } } }", "twice the radius"},
      {"world { bodies { name: 'b' sphere_radius: 1 velocity { x: 1 } } }", "a static body"},
      {"world { bodies { name: 'b' sphere_radius: 1 yaw_degrees_per_second: 1 } }",
       "a static body"},
      {"world { bodies { name: 'b' sphere_radius: 1 motion: DYNAMIC velocity { x: 1e4 } } }",
       "m/s"},
      {"world { anchor_graphs { name: 'g' body: 'b' file: 'tests/acceptance/ledge.json' } }",
       "unknown body 'b'"},
      {"profiles { name: 'p' } profiles { name: 'p' }", "[scenario.duplicate_name]"},
      {"profiles { name: 'p' radius: 1 height: 1.9 }", "twice the radius"},
      {"profiles { name: 'p' step_height: 0.9 }", "less than half the height"},
      {"profiles { name: 'p' climbing { file: 'nowhere.json' } }", "[file.missing]"},
  });
}

TEST(Validation, ChecksAgentsAndEvents) {
  ExpectFaults({
      {"agents { name: 'a' chase: 'a' }", "cannot chase itself"},
      {"agents { name: 'a' chase: 'b' }", "unknown agent 'b'"},
      {"agents { name: 'a' script { steps { tick: 1 } } }", "steps[0]: needs an input"},
      {"agents { name: 'a' script { steps { press: 0 } } }", "must name a button"},
      {"agents { name: 'a' script { steps { anchor { graph: 'g' node: 'n' action: 'x' } } } }",
       "unknown anchor graph 'g'"},
      {"crowds { count: 1 agents_per_100_m2: 1 }", "[scenario.conflict]"},
      {"crowds { profile: 'p' }", "unknown profile 'p'"},
      {"events { tick: 1 }", "needs a change"},
      {"events { spawn: 'door' }", "spawn: unknown body 'door'"},
      {"events { remove: '' }", "remove: needs the body's name"},
      {"events { set_cost { max { x: 1 } } }", "cost: must be from"},
      {"events { set_cost { min { x: 1 } cost: 1 } }", "must not be below min"},
      {"events { set_goal { agent: 'a' goal {} } }", "unknown agent 'a'"},
      {"agents { name: 'a' } events { set_profile { agent: 'a' profile: 'p' } }",
       "unknown profile"},
      {"world { bodies { name: 'b' sphere_radius: 1 motion: DYNAMIC } }"
       "events { move { body: 'b' to {} } }",
       "'b' is dynamic"},
  });
}

TEST(Validation, ChecksChurnNavigationAndExpectations) {
  ExpectFaults({
      {"churn { size_cells: 1 size_m: 1 }", "either 'size_cells' or 'size_m'"},
      {"churn { obstacles_per_second: 1 obstacles_per_second_per_100_m2: 1 }", "not both"},
      {"churn { mix {} }", "needs a weight above 0"},
      {"churn { cost_factor: 1 }", "cost_factor: must be from"},
      {"navigation { shadow: ['cell', 'cell'] }", "shadow[1]: 'cell' is listed twice"},
      {"expect { value: 'ticks' }", "needs a bound"},
      {"expect { min: 1 }", "needs a value"},
      {"expect { value: 'ticks' min: 2 max: 1 }", "must not be below min"},
  });
}

TEST(Validation, NamesEachLimit) {
  std::string dynamic = "world {";
  for (int i = 0; i < kMostDynamicBodies; ++i) {
    dynamic += std::format("bodies {{ name: '{}' sphere_radius: 1 motion: DYNAMIC }}", i);
  }
  ExpectFaults({
      {dynamic + "}", "ok"},
      {dynamic + "bodies { name: 'b' sphere_radius: 1 motion: DYNAMIC } }", "2,000 dynamic bodies"},
      {"max_ticks: 100000001",
       "[limit.exceeded] s.txtpb:1: max_ticks: exceeds the limit of 100,000,000"},
      {"crowds { count: 100000 }", "ok"},
      {"agents { name: 'a' } crowds { count: 100000 }", "limit of 100,000 agents"},
      {"world { grid { open { columns: 8193 rows: 1 } } }", "limit of 8,192 cells"},
      {"world { grid { cell_size: 0.001 generate { maze {} } } }", "limit of 8192 x 8192 cells"},
      {"world { grid { rows: '" + std::string(8193, '.') + "' } }", "limit of 8192 x 8192 cells"},
  });
}

}  // namespace
}  // namespace foothold::scenarios
