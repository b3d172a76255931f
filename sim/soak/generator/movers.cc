// What moves without a list of events: movers, tracks, hinges and loops; and the kinds of churn.
#include <format>
#include <string>

#include "foothold/core/math.h"
#include "foothold/nav/grid.h"
#include "sim/soak/generator/scenario_builder.h"

namespace foothold::sim {
namespace {

class MotionMaker {
 public:
  explicit MotionMaker(ScenarioBuilder& builder)
      : builder_(builder), random_(builder.spec().seed(), "soak movers") {}

  void AddPeople() {
    v1::Movers& movers = AddGroup();
    movers.set_count(random_.Between(1, 3));
    movers.set_speed(Number(0.3, 3));
    movers.set_pattern(static_cast<v1::Movers::Pattern>(random_.Between(0, 2)));
    if (movers.pattern() == v1::Movers::PATROL) {
      for (int count = random_.Between(2, 4); count > 0; --count)
        Put(AnyPlace(), movers.add_waypoints());
    }
    // Few go on for ever, since the audit can tell that all arrive only in a still world. Such a
    // run never becomes calm, so it is cut short.
    if (movers.yields() || !random_.Chance(0.05)) return;
    movers.clear_until_tick();
    builder_.spec().set_max_ticks(builder_.calm_tick + builder_.Ticks(5));
  }

  void AddTracks() {
    std::string text = "frame,id,x,y\n";
    for (int id = random_.Between(1, 4); id > 0; --id) {
      Vec3 place = AnyPlace();
      int frame = random_.Between(0, 30);
      for (int rows = random_.Between(1, 6); rows > 0; --rows) {
        text += std::format("{},{},{:.3f},{:.3f}\n", frame, id, place.x, place.y);
        frame += random_.Between(5, 15);
        place += Vec3{Number(-1, 1), Number(-1, 1), 0};
      }
    }
    v1::Movers::Tracks& tracks = *AddGroup().mutable_tracks();
    tracks.set_file(builder_.AddFile("tracks.csv", text));
    tracks.set_seconds_per_frame(0.05);
  }

  void AddHingedDoor() {
    const Vec3 post = AnyPlace();
    const Vec3 size = {Number(0.8, 2.5), Number(0.05, 0.3), 2};
    const int yaw = random_.Between(0, 359);
    const Vec3 centre = ToWorld({post, Quat::FromYaw(Radians(yaw))}, {size.x / 2, 0, size.z / 2});
    v1::Body& door = builder_.AddBox("hinged", size, centre, yaw);
    v1::Hinge& hinge = *door.mutable_hinge();
    Put(post, hinge.mutable_position());
    hinge.set_to_degrees(random_.Chance(0.5) ? 90 : -random_.Between(20, 180));
    hinge.set_degrees_per_second(random_.Between(60, 200));
    hinge.set_start_seconds(Number(0, 0.9));
    // It waits for room, since agents were placed without regard to it.
    door.set_absent(true);
    builder_.EventAt(0).set_spawn(door.name());
    if (random_.Chance(0.3)) return;
    hinge.set_swings(true);
    hinge.set_rest_seconds(Number(0, 1));
    builder_.EventAt(builder_.calm_tick).set_remove(door.name());
  }

  // A lift, or else a block that goes round.
  void AddLoopingBody() {
    const bool is_lift = random_.Chance(0.5);
    const Vec3 size = is_lift ? Vec3{2, 2, 0.1} : Vec3{Number(0.3, 1.5), Number(0.3, 1.5), 1};
    const Vec3 first = AnyPlace() + Vec3{0, 0, size.z / 2};
    v1::Body& body = builder_.AddBox("looping", size, first);
    body.clear_position();
    v1::Loop& loop = *body.mutable_loop();
    loop.set_speed(Number(0.5, 3));
    for (int i = 0, stops = random_.Between(2, 3); i < stops; ++i) {
      v1::Loop::Stop& stop = *loop.add_stops();
      const Vec3 next =
          is_lift ? first + Vec3{0, 0, Number(0.3, 2.5)} : AnyPlace() + Vec3{0, 0, size.z / 2};
      Put(i == 0 ? first : next, stop.mutable_position());
      if (is_lift || random_.Chance(0.5)) stop.set_rest_seconds(Number(0.1, 1));
    }
    body.set_absent(!is_lift);
    if (!is_lift) builder_.EventAt(0).set_spawn(body.name());
    builder_.EventAt(builder_.calm_tick).set_remove(body.name());
  }

  void AddChurnKinds() {
    if (!builder_.spec().has_churn()) return;
    for (int count = random_.Between(1, 3); count > 0; --count) {
      v1::Churn::Kind& kind = *builder_.spec().mutable_churn()->add_kinds();
      kind.set_name(std::format("kind{}", count));
      kind.set_share(random_.Between(1, 4));
      kind.set_lifetime(static_cast<v1::Churn::Lifetime>(random_.Between(0, 3)));
      if (random_.Chance(0.7)) kind.set_size_m(Number(0.3, 1.6));
      if (random_.Chance(0.7)) kind.set_mean_lifetime_seconds(Number(0.1, 3));
    }
  }

  void AddPatches() {
    constexpr int kSide = 3;
    const scenarios::GridMap& floor = builder_.floor;
    if (!builder_.spec().world().has_grid() || floor.columns < kSide || floor.rows < kSide) return;
    builder_.AddFile("walls.patch",
                     "type patch\npatches 2\npatch 0\nheight 3\nwidth 3\nmap\n@@@\n@@.\n...\n"
                     "patch 1\nheight 3\nwidth 3\nmap\n...\n.@.\n...\n");
    std::string text =
        std::format("version 2\nheight {}\nwidth {}\ncost 1 octile\npatch walls.patch\ncommands\n",
                    floor.rows, floor.columns);
    for (int count = random_.Between(2, 12); count > 0; --count) {
      const nav::Cell corner = {random_.Between(0, floor.columns - kSide),
                                random_.Between(0, floor.rows - kSide)};
      text += std::format("P 0 {} {} {}\n", count % 2, corner.x, corner.y);
    }
    v1::Churn& churn = *builder_.spec().mutable_churn();
    churn.set_until_tick(builder_.calm_tick);
    churn.mutable_replay()->set_scen_file(builder_.AddFile("walls.scen", text));
    churn.mutable_replay()->set_patches_per_second(random_.Between(1, 8));
  }

 private:
  double Number(double low, double high) {
    return random_.Between(static_cast<int>(low * 100), static_cast<int>(high * 100)) / 100.0;
  }

  // On the ground, and most likely not in a wall.
  Vec3 AnyPlace() {
    constexpr int kTries = 20;
    const scenarios::GridMap& floor = builder_.floor;
    nav::Cell cell;
    for (int attempt = 0; attempt < kTries; ++attempt) {
      cell = {random_.Between(0, floor.columns - 1), random_.Between(0, floor.rows - 1)};
      if (floor.IsFloor(cell.x, cell.y)) break;
    }
    return WithZ(floor.origin + Vec2{cell.x + 0.5, cell.y + 0.5} * floor.cell_size, 0);
  }

  v1::Movers& AddGroup() {
    v1::Movers& movers = *builder_.spec().add_movers();
    if (random_.Chance(0.3)) {
      Put({Number(0.3, 0.7), Number(0.2, 0.4), Number(0.5, 1.5)}, movers.mutable_box());
    } else {
      movers.set_radius(Number(0.1, 0.35));
    }
    movers.set_yields(random_.Chance(0.4));
    movers.set_until_tick(builder_.calm_tick);
    return movers;
  }

  ScenarioBuilder& builder_;
  RandomStream random_;
};

}  // namespace

void GenerateMovers(ScenarioBuilder& builder) {
  MotionMaker maker(builder);
  if (builder.Has("people")) maker.AddPeople();
  if (builder.Has("tracks")) maker.AddTracks();
  if (builder.Has("hinges")) maker.AddHingedDoor();
  if (builder.Has("loops")) maker.AddLoopingBody();
  if (builder.Has("churn_kinds")) maker.AddChurnKinds();
  if (builder.Has("patches")) maker.AddPatches();
}

}  // namespace foothold::sim
