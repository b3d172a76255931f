// Searches on the game's own threads. `./dev tsan` runs these under ThreadSanitizer.
#include <gmock/gmock.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "runtime/core/random.h"
#include "tests/runtime/nav_world/level.h"

namespace foothold::nav {
namespace {

int PermitsOf(const NavWorld& navigation) { return navigation.navigator().scheduler().permits(); }

struct HeldTasks : Level {
  HeldTasks() {
    AddWall();
    definition.settings.budget = {.workers = 1, .cooldown_ticks = 0};
    definition.run_search = [this](SearchTask task) { tasks.push_back(std::move(task)); };
    Start();
    agent = Send({1, 1, 0}, {19, 1, 0});
    Step();
  }

  std::vector<SearchTask> tasks;
  AgentHandle agent;
};

TEST(SearchTasks, ACancelledTaskKeepsItsPermitUntilItHasEnded) {
  HeldTasks level;
  ASSERT_TRUE(level.navigation->GoTo(level.agent, {19, 3, 0}).ok());
  level.Step(100);
  ASSERT_EQ(level.tasks.size(), 1);
  EXPECT_EQ(PermitsOf(*level.navigation), 1);

  level.tasks[0]();
  level.Step(2);
  ASSERT_EQ(level.tasks.size(), 2);
  EXPECT_EQ(level.status(level.agent).activity, Activity::kWaitingForPath);
  level.tasks[0]();  // A second call does nothing.
  level.Step();
  EXPECT_EQ(PermitsOf(*level.navigation), 1);
  level.tasks[1]();
  level.Step();
  EXPECT_EQ(level.navigation->PathOf(level.agent)->back().position, (Vec3{19, 3, 0}));
  EXPECT_EQ(PermitsOf(*level.navigation), 0);
}

TEST(SearchTasks, ALateResultIsCheckedOnThePresentMap) {
  HeldTasks level;
  level.AddDoor();
  level.Step(10);
  level.tasks[0]();  // Its snapshot has the door open.
  level.Step(2);
  ASSERT_EQ(level.tasks.size(), 2);
  level.tasks[1]();
  level.Step();
  EXPECT_THAT(level.KindsOf(level.agent), testing::ElementsAre(Kind::kNoPath));
}

TEST(SearchTasks, ALateNoPathIsNotReportedOnceAWayHasOpened) {
  HeldTasks level;
  const BodyHandle door = level.AddDoor();
  level.Step();
  level.tasks[0]();
  level.Step(2);
  level.world.RemoveBody(door);
  level.Step(10);
  level.tasks.at(1)();  // Its snapshot has the door shut.
  level.Step(2);
  level.tasks.at(2)();
  level.Step();
  EXPECT_THAT(level.KindsOf(level.agent), testing::ElementsAre(Kind::kPathFound));
}

TEST(SearchTasks, ADroppedTaskIsAskedForAgain) {
  HeldTasks level;
  level.tasks.clear();
  level.Step(2);
  ASSERT_EQ(level.tasks.size(), 1);
  level.tasks[0]();
  EXPECT_TRUE(level.StepUntil(level.agent, Activity::kArrived));
}

TEST(SearchTasks, ATaskThatIsOutSurvivesASaveAndItsWorld) {
  HeldTasks level;
  const std::string document = *level.navigation->Save();
  level.definition.run_search = nullptr;
  ASSERT_EQ(*level.Start().Load(document), NavWorld::Resumption::kExact);
  level.tasks[0]();
  EXPECT_TRUE(level.StepUntil(level.agent, Activity::kArrived));
}

class ThreadPool {
 public:
  explicit ThreadPool(int count) {
    for (int i = 0; i < count; ++i) threads_.emplace_back([this] { Work(); });
  }
  ~ThreadPool() {
    for (size_t i = 0; i < threads_.size(); ++i) Add(nullptr);
  }
  void Add(SearchTask task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    ready_.notify_one();
  }
  // Relaxed, so that reading it hides no race from ThreadSanitizer.
  int64_t begun() const { return begun_.load(std::memory_order_relaxed); }

 private:
  void Work() {
    for (;;) {
      std::unique_lock lock(mutex_);
      ready_.wait(lock, [&] { return !tasks_.empty(); });
      const SearchTask task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      if (!task) return;
      begun_.fetch_add(1, std::memory_order_relaxed);
      task();
    }
  }

  std::mutex mutex_;
  std::condition_variable ready_;
  std::deque<SearchTask> tasks_;
  std::atomic<int64_t> begun_ = 0;
  std::vector<std::jthread> threads_;
};

// Holds every applied path against the latest order, and against the world's own shapes.
struct PathChecker : PathObserver {
  void OnApplied(AgentId agent, const Path& path) override {
    ++applied;
    EXPECT_LE(Distance(path.segments().back().leg.to, goals.at(agent)), kArrivalRadius);
    for (const Path::Segment& segment : path.segments()) {
      const Capsule body = {segment.leg.from + Vec3{0, 0, 0.01}, 0.29, 1.8};
      EXPECT_FALSE(world->Sweep(body, segment.leg.to - segment.leg.from, {}));
    }
  }
  void OnDropped(AgentId /*agent*/) override {}

  const ShapeWorld* world = nullptr;
  std::map<AgentId, Vec3> goals;
  int applied = 0;
};

void RunOnThreads(std::string_view planner) {
  ThreadPool pool(3);
  int64_t handed_out = 0;
  // Tasks reach the pool between ticks, so some go stale however quick the threads are.
  std::vector<SearchTask> held;
  const auto release = [&] {
    for (SearchTask& task : std::exchange(held, {})) pool.Add(std::move(task));
  };
  Level level;
  level.AddWall();
  level.definition.planner = planner;
  level.definition.settings = {.budget = {.workers = 4, .cooldown_ticks = 0},
                               .solid_agents = false};
  level.definition.run_search = [&](SearchTask task) {
    ++handed_out;
    held.push_back(std::move(task));
  };
  PathChecker checker;
  checker.world = &level.world;
  NavWorld& navigation = level.Start();
  navigation.WatchPaths(checker);

  RandomStream random(1, "orders");
  std::vector<AgentHandle> agents(8);
  BodyHandle box;
  while (checker.applied < 200) {
    AgentHandle& agent = agents[random.Below(agents.size())];
    if (agent && random.Chance(0.3))
      ASSERT_TRUE(navigation.RemoveAgent(std::exchange(agent, {})).ok());
    if (!agent) agent = *navigation.AddAgent({.feet = {1, random.Uniform(1, 9), 0}});
    checker.goals[agent.slot] = {19, random.Uniform(1, 6), 0};
    ASSERT_TRUE(navigation.GoTo(agent, checker.goals[agent.slot]).ok());
    level.world.RemoveBody(box);
    const Vec3 corner = {random.Uniform(12, 17), random.Uniform(1, 8), 0};
    box = level.world.AddBox({corner, corner + Vec3{1, 1, 2}});
    level.Step();
    release();
    ASSERT_LE(handed_out - pool.begun(), PermitsOf(navigation)) << "a waiting task has a permit";
  }
  for (const AgentHandle agent : navigation.agents())
    ASSERT_TRUE(navigation.RemoveAgent(agent).ok());
  while (PermitsOf(navigation) > 0) level.Step();
  EXPECT_EQ(pool.begun(), handed_out);
  EXPECT_EQ(navigation.navigator().scheduler().snapshots(), 0);
  EXPECT_GT(navigation.navigator().scheduler().counts().discarded, 0);
}

TEST(SearchTasks, OnRealThreadsNothingStaleIsApplied) {
  for (const PlannerInfo& planner : Planners()) RunOnThreads(planner.name);
}

}  // namespace
}  // namespace foothold::nav
