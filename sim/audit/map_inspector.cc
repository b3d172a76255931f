// Whether the map, which is kept up change by change, still shows the world.
#include <algorithm>
#include <format>
#include <variant>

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

  void FailAt(nav::Cell cell, std::string_view complaint) {
    Fail(Invariant::kMapFollowsWorld, std::format("cell ({}, {}) {}", cell.x, cell.y, complaint));
  }

  void CheckAgainstShapes(nav::Cell cell) {
    constexpr double kSky = 1000;
    constexpr double kMargin = 0.005;
    constexpr double kHalfDiagonal = 0.71;  // Rounded up.
    const Vec2 centre = map().grid().Centre(cell);
    const double radius = kHalfDiagonal * map().grid().cell_size;
    const nav::Column column = map().column(cell);
    bool bare = true;
    for (const ReferenceGeometry::Piece& piece : geometry().pieces()) {
      if (std::holds_alternative<GroundShape>(piece.shape.shape) &&
          piece.shape.pose.position.z == 0)
        continue;
      if (piece.GapTo({WithZ(centre, -radius), radius, kSky}, kMargin) >= kMargin) continue;
      bare = false;
      for (const nav::Surface& surface : column.surfaces()) {
        const double low = nav::Metres(surface.floor_mm + surface.tilt_mm()) + kMargin;
        const double high = std::min(nav::Metres(surface.ceiling_mm), kSky) - kMargin;
        if (low < high && piece.GapTo({WithZ(centre, low), 0, high - low}, 0) < -kMargin)
          FailAt(cell, "has free space where a shape is");
      }
    }
    if (bare && column != nav::Column::Plain()) FailAt(cell, "is not bare ground, but should be");
  }

  // No survey finds what the map has learnt from snags.
  nav::Column WithSnags(const nav::NavMap& fresh, nav::Cell cell) {
    nav::Column column;
    for (int layer = 0; const nav::Surface* found = fresh.surface({cell, layer}); ++layer) {
      nav::Surface surface = *found;
      const nav::Surface* known = map().surface({cell, layer});
      if (known != nullptr && known->slope_permille == nav::Surveyor::kSnaggedSlope) {
        Note("path.snagged");
        surface.slope_permille = known->slope_permille;
        surface.relief_mm = known->relief_mm;
      }
      column.Add(surface);
    }
    return column;
  }

  void CheckAgainstSurvey() {
    nav::NavMap fresh(map().grid(), {map().profiles().begin(), map().profiles().end()});
    nav::MapEditor editor(fresh);
    nav::Surveyor(simulation().world().collision(), editor).SurveyAll();
    map().grid().all().ForEach(
        [&](nav::Cell cell) { editor.SetColumn(cell, WithSnags(fresh, cell)); });
    editor.Begin();
    map().grid().all().ForEach([&](nav::Cell cell) {
      if (fresh.column(cell) != map().column(cell))
        return FailAt(cell, "has floors that differ from a new survey's");
      for (nav::ProfileId profile = 0; profile < map().profiles().size(); ++profile) {
        for (int layer = 0; layer < map().layers(); ++layer) {
          if (fresh.node(profile, {cell, layer}) != map().node(profile, {cell, layer}))
            FailAt(cell, "has moves that differ from a new survey's");
        }
      }
    });
  }

  bool changed_ = true;  // Since the last check.
  uint64_t version_ = 0;
};

}  // namespace

std::unique_ptr<Inspector> InspectMap(AuditedRun& run) {
  return std::make_unique<MapInspector>(run);
}

}  // namespace foothold::sim
