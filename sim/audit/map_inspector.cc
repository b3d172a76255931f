// Whether the map, which is kept up change by change, still shows the world.
#include <algorithm>
#include <format>
#include <utility>
#include <variant>
#include <vector>

#include "foothold/nav/surveyor.h"
#include "sim/audit/inspector.h"

namespace foothold::sim {
namespace {

class MapInspector final : public Inspector {
 public:
  using Inspector::Inspector;

  // A survey takes as long as hundreds of ticks.
  void AfterTick() override {
    constexpr Tick kPeriod = 200;
    changed_ = changed_ || geometry().changed() || map().version() != version_;
    if (now() % kPeriod == kPeriod - 1) Check();
    if (spec().has_knowledge() && !spec().knowledge().has_sensing()) CheckBelief();
  }

  void Conclude() override { Check(); }

 private:
  void Check() {
    if (!changed_) return;
    changed_ = false;
    version_ = map().version();
    map().grid().all().ForEach([&](nav::Cell cell) { CheckAgainstShapes(cell); });
    if (version_ > 0) CheckAgainstSurvey();
  }

  // Once the true map has stood for long enough, a believed map that only lags must equal it.
  void CheckBelief() {
    if (std::exchange(lagged_version_, map().version()) != lagged_version_) lagging_since_ = now();
    const v1::Knowledge& knowledge = spec().knowledge();
    const double seconds =
        knowledge.delay_seconds() + (knowledge.update_hz() > 0 ? 1 / knowledge.update_hz() : 0);
    const size_t rebuilding =
        knowledge.chunks_per_tick() > 0 ? map().chunk_count() / knowledge.chunks_per_tick() : 0;
    // A link whose far end came later than its start needs a second notice.
    const Tick lag = 2 * (static_cast<Tick>(seconds * spec().tick_rate_hz()) +
                          static_cast<Tick>(rebuilding) + 3);
    if (now() - lagging_since_ != lag) return;
    std::vector<nav::Cell> differing;
    believed_map().ListCellsThatDiffer(map(), differing);
    if (!differing.empty()) FailAt(differing[0], "has not reached the believed map");
  }

  void FailAt(nav::Cell cell, std::string_view complaint) {
    Fail(Invariant::kMapFollowsWorld, std::format("cell ({}, {}) {}", cell.x, cell.y, complaint));
  }

  void CheckAgainstShapes(nav::Cell cell) {
    constexpr double kSky = 1000;
    constexpr double kMargin = 0.005;
    constexpr double kWidestCrack = 0.15;
    constexpr double kHalfDiagonal = 0.71;  // Rounded up.
    const nav::Grid& grid = map().grid();
    const nav::Column column = map().column(cell);
    // A cell may be filled as part of a crack between two shapes that are not over it.
    const double radius = kHalfDiagonal * grid.cell_size;
    const double reach = radius + (grid.cell_size < kWidestCrack ? kWidestCrack : 0);
    const bool has_ground = simulation().world().collision().ground_height() == 0;
    const double depth = has_ground ? reach : kSky;
    bool bare = true;
    for (const ReferenceGeometry::Piece& piece : geometry().pieces()) {
      if (std::holds_alternative<GroundShape>(piece.shape.shape) &&
          piece.shape.pose.position.z == 0)
        continue;
      if (piece.GapTo({WithZ(grid.Centre(cell), -depth), reach, depth + kSky}, kMargin) >= kMargin)
        continue;
      bare = false;
      column.ForEachPatch(cell, [&](const nav::PatchView& patch) {
        const Vec2 middle =
            grid.origin + (patch.area().min + patch.area().max) / 2 * grid.cell_size;
        for (int layer = 0; layer < patch.size(); ++layer) {
          const double low = nav::Metres(patch[layer].floor_mm) + kMargin;
          const double high = std::min(nav::Metres(patch[layer].ceiling_mm), kSky) - kMargin;
          // Nothing is ever deep inside a triangle.
          const std::optional<Top> top = piece.is_triangle() ? piece.TopAt(middle) : std::nullopt;
          if (top ? low < top->z && top->z < high
                  : low < high && piece.GapTo({WithZ(middle, low), 0, high - low}, 0) < -kMargin)
            FailAt(cell, "has free space where a shape is");
        }
      });
    }
    if (bare && column != (has_ground ? nav::Column::Plain() : nav::Column()))
      FailAt(cell, has_ground ? "is not bare ground, but should be" : "has a floor of no shape");
  }

  void CheckAgainstSurvey() {
    nav::NavMap fresh(map().grid(), {map().profiles().begin(), map().profiles().end()});
    nav::MapEditor editor(fresh);
    nav::Surveyor(simulation().world().collision(), editor).SurveyAll();
    editor.Begin();
    map().grid().all().ForEach([&](nav::Cell cell) {
      if (fresh.column(cell) != map().column(cell))
        return FailAt(cell, "has floors that differ from a new survey's");
      for (nav::ProfileId profile = 0; profile < map().profiles().size(); ++profile) {
        for (int layer = 0; layer < map().layers(); ++layer) {
          const nav::Location at = {cell, layer};
          if (fresh.node(profile, at) != map().node(profile, at) ||
              (fresh.node(profile, at).standable &&
               fresh.StandingPoint(profile, at) != map().StandingPoint(profile, at)))
            FailAt(cell, "has moves that differ from a new survey's");
        }
      }
    });
  }

  bool changed_ = true;  // Since the last check.
  uint64_t version_ = 0;
  uint64_t lagged_version_ = 0;
  Tick lagging_since_ = 0;
};

}  // namespace

std::unique_ptr<Inspector> InspectMap(AuditedRun& run) {
  return std::make_unique<MapInspector>(run);
}

}  // namespace foothold::sim
