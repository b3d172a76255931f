// A game's loop. Couriers spawn, go through a door, climb onto a platform and leave. The door shuts
// for a while. A guard chases the player. Halfway through, the game is saved and loaded into new
// objects, as after a restart.
#include <foothold/navigation.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>

namespace {

namespace climbing = foothold::climbing;
namespace nav = foothold::nav;

constexpr nav::ProfileId kWalker = 0;
constexpr nav::ProfileId kClimber = 1;
constexpr int kCouriers = 4;

// Exits with the error, if a call was refused.
template <typename Answer>
Answer Must(Answer answer) {
  if (answer.ok()) return answer;
  std::fprintf(stderr, "%s\n", answer.error().ToString().c_str());
  std::exit(1);
}

// The game's own state. A real game would write it to its save file, beside the NavWorld's.
struct Progress {
  bool door_shut = false;
  nav::AgentHandle player;
  nav::AgentHandle guard;
  int spawned = 0;
  int delivered = 0;
  int climbs = 0;
  int shut_out = 0;
};

class Game {
 public:
  Game() {
    world_.AddBody(foothold::GroundShape{});
    world_.AddBox({{9.5, 0, 0}, {10.5, 6, 4}});  // A wall, with a doorway from y = 6 to 8.
    world_.AddBox({{9.5, 8, 0}, {10.5, 10, 4}});
    world_.AddBox({{16, 0, 0}, {20, 10, 1.5}});  // The platform.

    const auto climbs = *Must(climbing::SharedProfile::Make(climbing::BuiltInProfile()));
    navigation_ = *Must(nav::NavWorld::Create({
        .world = &world_,
        .grid = {.columns = 80, .rows = 40, .cell_size = 0.25},
        .profiles = {{.speed = 3}, {.body = climbing::MoverSettingsOf(*climbs, {})}},
        .climbers = {{kClimber, climbs}},
    }));
  }

  void Begin() {
    progress_.player = *Must(navigation_->AddAgent({.profile = kWalker, .feet = {12, 1, 0}}));
    progress_.guard = *Must(navigation_->AddAgent({.profile = kWalker, .feet = {1, 9, 0}}));
    Check(navigation_->SetSteered(progress_.player));
    Check(navigation_->Chase(progress_.guard, progress_.player));
  }

  void Tick() {
    const foothold::Tick now = navigation_->ticks();
    if (now % 120 == 0 && progress_.spawned < kCouriers) SpawnCourier();
    if (now == 60 || now == 400) SetDoor(now == 60);
    // The player walks east for a second. A real game reads the stick here.
    Check(navigation_->Steer(progress_.player, {now < 60 ? 2.0 : 0.0, 0}));

    for (const nav::Event& event : navigation_->Step()) Handle(event);
    world_.ClearChanges();
  }

  std::string Save() const { return *Must(navigation_->Save()); }
  void Load(const Progress& progress, const std::string& document) {
    progress_ = progress;
    SetDoor(progress.door_shut);  // The world comes first.
    const bool exact = *Must(navigation_->Load(document)) == nav::NavWorld::Resumption::kExact;
    std::printf("Loaded %s\n", exact ? "exactly" : "with new paths");
  }

  const Progress& progress() const { return progress_; }

 private:
  static void Check(const foothold::Status& status) { static_cast<void>(Must(status)); }

  void SpawnCourier() {
    const double y = 2 + progress_.spawned++;
    const nav::AgentHandle courier =
        *Must(navigation_->AddAgent({.profile = kClimber, .feet = {1, y, 0}}));
    Check(navigation_->GoTo(courier, {19, y, 1.5}));
  }

  // A door is a body like any other. The NavWorld learns of it from the world.
  void SetDoor(bool shut) {
    world_.RemoveBody(door_);
    if (shut) door_ = world_.AddBox({{9.5, 6, 0}, {10.5, 8, 4}});
    progress_.door_shut = shut;
  }

  void Handle(const nav::Event& event) {
    using Kind = nav::Event::Kind;
    if (event.agent == progress_.guard) {
      if (event.kind == Kind::kArrived) std::puts("The guard caught the player");
      return;
    }
    // No new order is needed: the courier sets out again when the door opens.
    if (event.kind == Kind::kNoPath) ++progress_.shut_out;
    if (event.kind == Kind::kLinkCrossed) ++progress_.climbs;
    if (event.kind == Kind::kArrived) {
      ++progress_.delivered;
      Check(navigation_->RemoveAgent(event.agent));
    }
  }

  foothold::ShapeWorld world_;
  foothold::BodyHandle door_;
  std::optional<nav::NavWorld> navigation_;
  Progress progress_;
};

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only `*` on a failed Result throws.
int main() {
  auto game = std::make_unique<Game>();
  game->Begin();
  for (int tick = 0; tick < 600; ++tick) game->Tick();

  const Progress progress = game->progress();
  const std::string document = game->Save();
  game = std::make_unique<Game>();
  game->Load(progress, document);

  for (int tick = 0; tick < 1800; ++tick) game->Tick();
  std::printf("%d shut out, %d climbed, %d delivered\n", game->progress().shut_out,
              game->progress().climbs, game->progress().delivered);
}
