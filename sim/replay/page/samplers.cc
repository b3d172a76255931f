#include "sim/replay/page/samplers.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "runtime/climbing/directions.h"
#include "runtime/core/sorting.h"
#include "runtime/nav/knowledge/cell_content.h"

namespace foothold::sim {
namespace {

using reports::ClimbTrack;

// In metres: what a section shows of its plane, and of the world beside that.
constexpr double kSectionReach = 12;
constexpr double kSectionStep = 0.025;
constexpr double kSectionBeside = 0.6;

// A new track begins when the climber is this many metres off the plane, or probes in a direction
// whose cosine with the plane's is less than this.
constexpr double kFarthestOffPlane = 0.3;
constexpr double kLeastAlignment = 0.9;

// Adds a thin upright slice, by widening a slab of the same heights that ends where it begins.
void AddSlice(const ClimbTrack::Slab& slice, std::vector<ClimbTrack::Slab>& slabs) {
  const auto before = std::find_if(slabs.rbegin(), slabs.rend(), [&](const ClimbTrack::Slab& it) {
    return it.in_plane == slice.in_plane && it.area.max.x >= slice.area.min.x &&
           it.area.min.y == slice.area.min.y && it.area.max.y == slice.area.max.y;
  });
  if (before == slabs.rend()) {
    slabs.push_back(slice);
  } else {
    before->area.max.x = slice.area.max.x;
  }
}

// A cell shows the patch whose floors are highest, since a thin obstacle may miss its centre.
std::vector<nav::Surface> FloorsShown(const nav::NavMap& map, nav::Cell cell) {
  std::vector<nav::Surface> shown;
  std::vector<nav::Surface> floors;
  map.ForEachPatch(cell, [&](const nav::PatchView& patch) {
    floors.clear();
    for (int layer = 0; layer < patch.size(); ++layer) floors.push_back(patch[layer]);
    if (std::ranges::lexicographical_compare(shown, floors, {}, &nav::Surface::floor_mm,
                                             &nav::Surface::floor_mm))
      shown = floors;
  });
  return shown;
}

// A floor that a vanished body has bared is no obstacle.
std::optional<reports::MapTrack::Obstacle> NewObstacle(const std::vector<nav::Surface>& first,
                                                       const std::vector<nav::Surface>& now) {
  const auto has = [](const std::vector<nav::Surface>& floors, const nav::Surface& floor) {
    return std::ranges::count(floors, floor.floor_mm, &nav::Surface::floor_mm) > 0;
  };
  for (const nav::Surface& base : first) {
    const auto top = std::ranges::upper_bound(now, base.floor_mm, {}, &nav::Surface::floor_mm);
    if (top == now.end()) break;
    if (!has(first, *top) && top->floor_mm < base.ceiling_mm)
      return {{base.floor_mm / 10, top->floor_mm / 10}};
    // An obstacle that leaves no headroom has no floor of its own, and only takes one away.
    const bool is_open = top != now.begin() && std::prev(top)->ceiling_mm > base.floor_mm;
    if (!is_open) return {{base.floor_mm / 10, top->floor_mm / 10 - 1}};
  }
  return std::nullopt;
}

}  // namespace

MapSampler::MapSampler(const World& world, reports::MapTrack& track)
    : world_(world), track_(track) {
  constexpr size_t kMostBlocks = 1024 * 1024;
  const nav::Grid& grid = world.map().grid();
  track.columns = grid.columns;
  track.rows = grid.rows;
  track.cell_size = grid.cell_size;
  track.origin = grid.origin;
  for (blocks_ = grid; blocks_.size() > kMostBlocks;) {
    const int side = ++track.block_side;
    blocks_ = {(grid.columns + side - 1) / side, (grid.rows + side - 1) / side};
  }
  for (int32_t block = 0; block < blocks_.columns * blocks_.rows; ++block)
    track.blocks.push_back(LookOf(block));
}

std::vector<int32_t> MapSampler::BlocksOf(std::span<const nav::Cell> cells) const {
  const int side = track_.block_side;
  std::vector<int32_t> blocks;
  for (const nav::Cell cell : cells)
    blocks.push_back(static_cast<int32_t>(blocks_.Index({cell.x / side, cell.y / side})));
  SortAndDeduplicate(blocks);
  return blocks;
}

nav::Cell MapSampler::MiddleOf(int32_t block) const {
  const int side = track_.block_side;
  return {std::min(block % blocks_.columns * side + side / 2, track_.columns - 1),
          std::min(block / blocks_.columns * side + side / 2, track_.rows - 1)};
}

void MapSampler::Sample(Tick now, std::span<const nav::Cell> changed) {
  for (const int32_t block : BlocksOf(changed))
    track_.changes.push_back({now, block, LookOf(block)});
}

void MapSampler::SampleBelief(Tick now, std::span<const nav::Cell> changed) {
  using enum reports::MapTrack::Belief;
  if (&world_.believed_map() == &world_.map()) return;
  for (const int32_t block : BlocksOf(changed)) {
    const auto on = [cell = MiddleOf(block)](const nav::NavMap& map) {
      return nav::CellContent::Of(map, cell);
    };
    const nav::CellContent believed = on(world_.believed_map());
    const reports::MapTrack::Belief belief = believed.HasSameFloors(on(world_.map())) ? kRight
                                             : believed.HasSameFloors(on(world_.first_map()))
                                                 ? kUnaware
                                                 : kMistaken;
    if (std::exchange(beliefs_[block], belief) != belief)
      track_.beliefs.push_back({now, block, belief});
  }
}

int32_t MapSampler::LookOf(int32_t block) {
  const nav::NavMap& map = world_.map();
  const nav::Cell cell = MiddleOf(block);
  reports::MapTrack::Look look = {.wall = world_.IsInWall(WithZ(map.grid().Centre(cell), 0)),
                                  .costly = map.cost(cell) > 1};
  const std::vector<nav::Surface> floors = FloorsShown(map, cell);
  for (const nav::Surface& floor : floors) look.floors_cm.push_back(floor.floor_mm / 10);
  look.obstacle = NewObstacle(FloorsShown(world_.first_map(), cell), floors);
  const auto [place, added] = looks_.try_emplace(look, static_cast<int32_t>(looks_.size()));
  if (added) track_.looks.push_back(look);
  return place->second;
}

bool ClimbSampler::Plane::Shows(const Vec3& point) const {
  const Vec2 offset = point.xy() - origin.xy();
  const double along = Dot(offset, direction);
  return std::abs(along) < kSectionReach / 2 &&
         Length(offset - direction * along) < kFarthestOffPlane;
}

std::vector<ClimbTrack::Slab> ClimbSampler::Plane::Section(const CollisionWorld& world) const {
  constexpr int kSteps = static_cast<int>(kSectionReach / kSectionStep);
  constexpr double kTallest = 100;
  constexpr Vec2 kHair = {0.001, 0.001};
  const Vec2 across = {-direction.y, direction.x};
  const auto height = [&](double z) {
    return std::round(std::clamp(z, origin.z - kTallest, origin.z + kTallest) * 100) / 100;
  };
  std::vector<ClimbTrack::Slab> slabs;
  std::vector<SolidSpan> spans;
  for (int step = -kSteps; step < kSteps; ++step) {
    for (const double aside : {-kSectionBeside, kSectionBeside, 0.0}) {
      const Vec2 at = origin.xy() + direction * ((step + 0.5) * kSectionStep) + across * aside;
      world.SpansOver({at - kHair, at + kHair}, spans);
      std::ranges::sort(spans, {},
                        [](const SolidSpan& it) { return std::pair(it.bottom, it.top); });
      for (const SolidSpan& span : spans) {
        AddSlice({{{step * kSectionStep, height(span.bottom)},
                   {(step + 1) * kSectionStep, height(span.top)}},
                  aside == 0},
                 slabs);
      }
    }
  }
  return slabs;
}

// A climber is seen in profile, unless it moves sideways, as along a ledge.
ClimbSampler::Plane ClimbSampler::PlaneOf(const climbing::Runtime& runtime) {
  const climbing::Execution* running = runtime.execution();
  if (running == nullptr || runtime.phase() == climbing::Phase::kDropping)
    return {runtime.body().feet, climbing::DirectionOf(runtime.body().heading_radians)};
  const climbing::Trajectory& trajectory = running->move.trajectory;
  const Vec2 facing = climbing::DirectionOf(running->move.end_heading);
  const Vec2 way = (trajectory.end() - trajectory.start()).xy();
  const double forward = Dot(way, facing);
  const bool sideways = Length(way - facing * forward) > std::max(0.25, std::abs(forward));
  return {runtime.body().feet, sideways ? way / Length(way) : facing};
}

ClimbTrack::Probe ClimbSampler::ProbeOf(const climbing::Capture& capture, Tick now) const {
  ClimbTrack::Probe probe = {now, capture.chosen, capture.refusal};
  for (const auto& [capsule, motion, hit] : capture.queries) {
    probe.queries.push_back({plane_->Project(capsule.feet), plane_->Project(capsule.feet + motion),
                             capsule.radius, capsule.height,
                             hit ? std::optional(plane_->Project(*hit)) : std::nullopt});
  }
  for (const climbing::Capture::Option& it : capture.candidates)
    probe.candidates.push_back({plane_->Project(it.end), it.action_id, it.cost.total, it.refusal});
  for (const auto& [action, verdict] : capture.verdicts) {
    if (verdict >= climbing::Verdict::kOutOfHeightRange && verdict != climbing::Verdict::kAccepted)
      probe.verdicts.push_back({action, std::string(NameOf(verdict))});
  }
  return probe;
}

bool ClimbSampler::IsNearChange(const Explanation& explanation) const {
  const nav::Grid& grid = explanation.grid;
  return std::ranges::any_of(explanation.changes, [&](const MapChange& change) {
    return std::ranges::any_of(change.cells, [&](nav::Cell cell) {
      return Distance(grid.Centre(cell), plane_->origin.xy()) < kSectionReach + grid.cell_size;
    });
  });
}

int64_t ClimbSampler::Sample(const climbing::Runtime& runtime, const MoverState& body,
                             const CollisionWorld& world, const Explanation& explanation,
                             std::vector<ClimbTrack>& tracks) {
  constexpr int64_t kBytesPerItem = 24;
  const Tick now = explanation.tick;
  const climbing::Inspection seen = runtime.Inspect();
  // A new runtime counts from 0.
  const bool probed = seen.capture && seen.counters.probes != probes_ && seen.counters.probes > 0;
  probes_ = seen.counters.probes;
  const bool moved =
      seen.capture && !seen.capture->motion.empty() && seen.capture->motion.back().tick == now;
  const bool acts = probed || moved || IsRunning(seen.phase);
  // A fall is followed up to the tick on which it lands. An agent that navigates falls without its
  // runtime.
  const bool falls =
      !acts && plane_ && explanation.intent != nav::Intent::kGone && (falling_ || !body.grounded);
  falling_ = falls && !body.grounded;
  if (!acts && !falls) {
    plane_.reset();
    return 0;
  }

  const Vec3 feet = falls ? body.feet : seen.body.feet;
  const Plane best = falls ? Plane{feet, plane_->direction} : PlaneOf(runtime);
  const bool turns =
      plane_ && probed && std::abs(Dot(best.direction, plane_->direction)) < kLeastAlignment;
  const bool begins = !plane_ || turns || !plane_->Shows(feet);
  if (begins) {
    plane_ = best;
    tracks.push_back({now});
  }
  ClimbTrack& track = tracks.back();
  size_t items = 1;
  if (begins || IsNearChange(explanation)) {
    std::vector<ClimbTrack::Slab> slabs = plane_->Section(world);
    if (begins || slabs != track.cross_sections.back().slabs)
      items += track.cross_sections.emplace_back(now, std::move(slabs)).slabs.size();
  }
  if (probed) {
    const ClimbTrack::Probe& probe = track.probes.emplace_back(ProbeOf(*seen.capture, now));
    items += probe.queries.size() + probe.candidates.size();
  }
  const MoverSettings capsule = runtime.mover_settings();
  ClimbTrack::Frame frame = {.actual = plane_->Project(feet),
                             .radius = capsule.radius,
                             .height = capsule.height,
                             .action = seen.action_id,
                             .phase = std::string(NameOf(seen.phase))};
  if (falls) frame.phase = falling_ ? "falling" : "landed";
  if (moved) {
    const Vec3& planned = seen.capture->motion.back().planned;
    frame.planned = plane_->Project(planned);
    frame.off_plan = Distance(planned, seen.body.feet);
    // On the tick on which an action ends, the runtime no longer names it.
    if (frame.action.empty() && !begins) frame.action = track.frames.back().action;
  }
  track.frames.push_back(std::move(frame));
  return kBytesPerItem * static_cast<int64_t>(items);
}

}  // namespace foothold::sim
