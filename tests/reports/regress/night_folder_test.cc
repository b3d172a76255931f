#include "reports/regress/night_folder.h"

#include <gtest/gtest.h>

#include <string>

#include "reports/format/json.h"

namespace foothold::reports::regress {
namespace {

Case CaseWithEveryField() {
  Case item = {.name = "yard\xff", .command = "foothold run yard", .input = 0xabc};
  item.run = {.strategy = "cell", .seed = UINT64_MAX, .failures = {"\\x41"}, .ticks = 9};
  item.run.metrics.Set("trips", 3);
  item.run.shadow["world\xff"].Set("missed", 1);
  item.run.agents["scout"].arrived = true;
  item.run.breakdown["refusals"]["blocked"] = 2;
  item.situations = {"queue"};
  item.error_code = "file.missing";
  item.unmet = {{kAboveMax, "metrics.trips", "too many"}};
  item.file = "yard.txtpb";
  item.resolved_scenario = "seed: 1\n";
  item.inputs = {{"max_ticks"}, {{"climber.json", 7, "{}"}}};
  item.other_seeds = {{.seed = 2}};
  item.details[2] = {{{"scout", 1.5}}, 0.0, {{4, 8, true}}};
  return item;
}

TEST(StoredCaseTest, ReadsBackWhatWasWritten) {
  const Case item = CaseWithEveryField();
  const Case read = *ReadCase(CaseText(item));
  EXPECT_EQ(CaseText(read), CaseText(item));
  EXPECT_EQ(read.name, item.name);
  EXPECT_EQ(read.run.seed, item.run.seed);
  EXPECT_EQ(read.run.failures, item.run.failures);
  EXPECT_EQ(read.run.shadow, item.run.shadow);
  EXPECT_EQ(read.inputs, item.inputs);
  EXPECT_EQ(read.details.at(2).crowd_trip_ticks, 0.0);
}

TEST(StoredCaseTest, LeavesOutWhatIsEmpty) {
  EXPECT_EQ(CaseText({.part = Part::kFixedSeeds, .name = "7"}),
            R"({"command":"","input":"0000000000000000","name":"7","part":"fixed_seeds",)"
            R"("state_hash":"0000000000000000","status":"missing","ticks":0})");
}

TEST(StoredCaseTest, NamesTheFieldThatIsDamaged) {
  const auto refusal = [](const std::string& pointer, const Json& value) {
    Json json = Json::parse(CaseText(CaseWithEveryField()));
    json[Json::json_pointer(pointer)] = value;
    const std::string error = ReadCase(json.dump()).error().ToString();
    return error.substr(error.find(": ") + 2);
  };
  for (const Json& ticks : {Json(2.5), Json(-1), Json(true), Json(UINT64_MAX)})
    EXPECT_EQ(refusal("/ticks", ticks), "ticks: must be a whole number from 0 to 2^63 - 1");
  EXPECT_EQ(refusal("/input", "abc"), "input: must be 16 hexadecimal digits");
  EXPECT_EQ(refusal("/other_seeds/0/seed", "-1"), "other_seeds[0].seed: must be a seed");
  EXPECT_EQ(refusal("/metrics/trips", "3"), "metrics.trips: must be a number");
  EXPECT_EQ(refusal("/arrived", Json::array()), "arrived: must be an object");
  EXPECT_EQ(refusal("/details/0/crowds/0", Json::object()),
            "details[0].crowds[0].area: is missing");
  EXPECT_EQ(refusal("/status", "nonsense"), "status: 'nonsense' is unknown");
}

}  // namespace
}  // namespace foothold::reports::regress
