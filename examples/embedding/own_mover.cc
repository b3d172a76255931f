// A game that moves its characters itself, and runs searches on its own worker threads. The
// NavWorld plans, keeps the paths valid, and says which way to go.
#include <foothold/navigation.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace {

namespace nav = foothold::nav;
using foothold::Vec2;

constexpr double kTickSeconds = 1.0 / 60;

// Stands for the game's job system.
class Workers {
 public:
  explicit Workers(int count) {
    for (int i = 0; i < count; ++i)
      threads_.emplace_back([this](const std::stop_token& stop) { Work(stop); });
  }

  void Add(nav::SearchTask task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    ready_.notify_one();
  }

 private:
  void Work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (ready_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
      const nav::SearchTask task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();  // The NavWorld takes the result in its next Step().
      lock.lock();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any ready_;
  std::deque<nav::SearchTask> tasks_;
  std::vector<std::jthread> threads_;  // Last, so that they stop before the rest is destroyed.
};

// Stands for the game's character controller: a point with limited acceleration.
struct Character {
  void Move(Vec2 wanted_velocity) {
    constexpr double kAcceleration = 15;
    const Vec2 change = wanted_velocity - velocity;
    velocity += Normalized(change) * std::min(Length(change), kAcceleration * kTickSeconds);
    position += velocity * kTickSeconds;
  }

  nav::AgentHandle agent;
  Vec2 position;
  Vec2 velocity;
};

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): only `*` on a failed Result throws.
int main() {
  foothold::ShapeWorld world;
  world.AddBody(foothold::GroundShape{});
  world.AddBox({{9, 0, 0}, {10, 6, 3}});

  Workers workers(2);
  int searches = 0;
  nav::NavWorld navigation = *nav::NavWorld::Create({
      .world = &world,
      .grid = {.columns = 80, .rows = 40, .cell_size = 0.25},
      .settings = {.tick_seconds = kTickSeconds},
      .run_search =
          [&](nav::SearchTask task) {
            ++searches;
            workers.Add(std::move(task));
          },
  });

  std::vector<Character> characters;
  for (const double y : {1.0, 3.0, 5.0}) {
    const nav::AgentHandle agent = *navigation.AddAgent({.feet = {1, y, 0}, .own_mover = true});
    if (!navigation.GoTo(agent, {19, y, 0}).ok()) return 1;
    characters.push_back({agent, {1, y}});
  }

  int arrived = 0;
  while (arrived < std::ssize(characters) && navigation.ticks() < 60'000) {
    if (navigation.ticks() == 200) world.AddBox({{13, 3, 0}, {14, 8, 3}});
    for (const nav::Event& event : navigation.Step())
      arrived += event.kind == nav::Event::Kind::kArrived ? 1 : 0;
    world.ClearChanges();

    for (Character& character : characters) {
      character.Move(navigation.StatusOf(character.agent)->safe_velocity);
      if (!navigation.SetPosition(character.agent, WithZ(character.position, 0)).ok()) return 1;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));  // The rest of the frame.
  }
  std::printf("%d arrived, after %d searches on worker threads\n", arrived, searches);
}
