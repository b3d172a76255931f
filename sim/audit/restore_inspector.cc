// Saves the run, restores it into a fresh simulation, and runs that twin alongside.
#include <algorithm>
#include <format>
#include <string>
#include <vector>

#include "reports/format/run_output.h"
#include "sim/audit/inspector.h"

namespace foothold::sim {
namespace {

std::string FirstDifference(const Simulation& original, const Simulation& twin) {
  const std::vector<Archive::Entry> ours = ListState(original);
  const std::vector<Archive::Entry> theirs = ListState(twin);
  for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
    if (ours[i].value == theirs[i].value || ours[i].path == "hash") continue;
    return std::format("{} is {:.60}, not {:.60}", ours[i].path, theirs[i].value, ours[i].value);
  }
  return "nothing that is saved differs";
}

class RestoreInspector final : public Inspector {
 public:
  using Inspector::Inspector;

  void BeforeTick() override {
    const auto& ticks = spec().audit().restore_at_ticks();
    if (std::find(ticks.begin(), ticks.end(), now()) == ticks.end()) return;
    const std::string bytes = SaveState(simulation());
    Twin& twin = twins_.emplace_back(
        now(), *Simulation::Create(simulation().task(), simulation().options()));
    Archive archive(bytes);
    twin.simulation->Persist(archive);
    if (const Status status = archive.Finish(); !status.ok())
      return FailFor(twin, "is refused: " + status.error().ToString());
    if (SaveState(*twin.simulation) != bytes)
      FailFor(twin, "saves a different state: " + FirstDifference(simulation(), *twin.simulation));

    NoteIf(scheduler().permits() > 0, "restore.mid_search");
    for (nav::AgentId id = 0; id < roster().size(); ++id) {
      NoteIf(RuntimeOf(id) != nullptr && IsRunning(RuntimeOf(id)->phase()), "restore.mid_climb");
      NoteIf(roster()[id].on_link(), "restore.mid_link");
      NoteIf(!roster()[id].body.grounded, "restore.mid_fall");
    }
  }

  void AfterTick() override {
    for (const Twin& twin : twins_) {
      if (twin.simulation->finished()) return FailFor(twin, "has ended early");
      twin.simulation->Step();
      if (twin.simulation->failure()) return FailFor(twin, "fails: " + *twin.simulation->failure());
      if (twin.simulation->hash() != simulation().hash())
        FailFor(twin, "has a different hash: " + FirstDifference(simulation(), *twin.simulation));
    }
  }

  // The hash leaves out the scores and counts.
  void Conclude() override {
    for (const Twin& twin : twins_) {
      if (reports::RunJson(twin.simulation->Report()) != reports::RunJson(simulation().Report()))
        FailFor(twin, "has a different result: " + FirstDifference(simulation(), *twin.simulation));
    }
  }

 private:
  struct Twin {
    Tick restored_at = 0;
    std::unique_ptr<Simulation> simulation;
  };

  void FailFor(const Twin& twin, std::string_view complaint) {
    Fail(Invariant::kRestoreContinues,
         std::format("the run restored at tick {} {}", twin.restored_at, complaint));
  }

  std::vector<Twin> twins_;
};

}  // namespace

std::unique_ptr<Inspector> InspectRestoring(AuditedRun& run) {
  return std::make_unique<RestoreInspector>(run);
}

}  // namespace foothold::sim
