// Holds the options in the .proto files against the constants that the code has.
#include <gmock/gmock.h>

#include <map>
#include <string>
#include <vector>

#include "foothold/motion/mover.h"
#include "foothold/nav/planner.h"
#include "foothold/nav/settings.h"
#include "scenarios/loading/document/document.h"
#include "scenarios/schema/study.pb.h"
#include "tests/scenarios/helpers.h"

namespace foothold::scenarios {
namespace {

std::vector<const Field*> AllFields() {
  std::vector<const google::protobuf::Descriptor*> types = {v1::Scenario::descriptor(),
                                                            v1::Study::descriptor()};
  std::vector<const Field*> fields;
  for (size_t next = 0; next < types.size(); ++next) {
    for (int i = 0; i < types[next]->field_count(); ++i) {
      const Field* field = fields.emplace_back(types[next]->field(i));
      if (field->message_type() != nullptr) types.push_back(field->message_type());
    }
  }
  return fields;
}

TEST(Schema, DefaultsMatchThoseOfTheRuntime) {
  const Scenario scenario = *FromText("");
  const v1::Navigation& spec = scenario.spec.navigation();
  const nav::Settings settings;
  EXPECT_EQ(1.0 / scenario.spec.tick_rate_hz(), settings.tick_seconds);
  EXPECT_EQ(spec.workers(), settings.budget.workers);
  EXPECT_EQ(spec.expansions_per_tick(), settings.budget.expansions_per_tick);
  EXPECT_EQ(spec.starts_per_tick(), settings.budget.starts_per_tick);
  EXPECT_EQ(spec.queue_length(), settings.budget.queue_length);
  EXPECT_EQ(spec.cooldown_ticks(), settings.budget.cooldown_ticks);
  EXPECT_EQ(spec.checks_per_tick(), settings.checks_per_tick);
  EXPECT_EQ(spec.wait_timeout_ticks(), settings.wait_timeout_ticks);
  EXPECT_EQ(spec.local_expansions_per_tick(), settings.local_expansions_per_tick);
  EXPECT_EQ(spec.planner_pool_size(), nav::PlannerSettings().pool_size);

  const v1::Profile& profile = ProfileNamed(scenario, "");
  const MoverSettings mover;
  EXPECT_EQ(profile.radius(), mover.radius);
  EXPECT_EQ(profile.height(), mover.height);
  EXPECT_EQ(profile.skin(), mover.skin);
  EXPECT_EQ(profile.step_height(), mover.step_height);
  EXPECT_DOUBLE_EQ(profile.max_slope_degrees() * kPi / 180, mover.max_slope_radians);
  EXPECT_EQ(profile.acceleration(), mover.acceleration);
  EXPECT_EQ(profile.braking(), mover.braking);
}

TEST(Schema, LimitsMatchThoseOfTheLoaders) {
  const std::map<std::string, double> limits = {{"ticks", kMostTicks},
                                                {"agents", kMostAgents},
                                                {"bodies", kMostBodies},
                                                {"rows", kMostCellsPerSide},
                                                {"cells on a side", kMostCellsPerSide}};
  for (const Field* field : AllFields()) {
    const auto& options = field->options();
    const bool limits_items = options.HasExtension(v1::max_items);
    EXPECT_TRUE(!limits_items || options.HasExtension(v1::limit)) << field->full_name();
    const auto limit = limits.find(options.GetExtension(v1::limit));
    if (limit == limits.end()) continue;
    EXPECT_EQ(limits_items ? options.GetExtension(v1::max_items) : RangeOf(*field).high,
              limit->second)
        << field->full_name();
  }
  const Range cell_size = RangeOf(*v1::Grid::descriptor()->FindFieldByName("cell_size"));
  EXPECT_EQ(cell_size.low, kSmallestCell);
  EXPECT_EQ(cell_size.high, kLargestCell);
  EXPECT_EQ(RangeOf(*v1::Vec3::descriptor()->field(0)).high, kFarthestCoordinate);
}

TEST(Schema, EveryNumericDefaultIsInItsRange) {
  for (const Field* field : AllFields()) {
    if (!field->options().HasExtension(v1::default_) || field->type() == Field::TYPE_STRING)
      continue;
    // Without presence, a zero that the user wrote would be replaced by the default.
    EXPECT_TRUE(field->has_presence()) << field->full_name();
    const double value = std::stod(field->options().GetExtension(v1::default_));
    EXPECT_GE(value, RangeOf(*field).low) << field->full_name();
    EXPECT_LE(value, RangeOf(*field).high) << field->full_name();
  }
}

}  // namespace
}  // namespace foothold::scenarios
