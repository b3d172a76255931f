// Measures CPU time. Nothing that a run decides may depend on it.
#ifndef FOOTHOLD_SIM_EXPERIMENT_CPU_TIMER_H_
#define FOOTHOLD_SIM_EXPERIMENT_CPU_TIMER_H_

#include <cstdint>

#include "runtime/nav/invalidation/metered_strategy.h"

namespace foothold::sim {

// Tells a slow machine from slow code: the CPU seconds that a fixed piece of work takes now, about
// 0.02. The work is all done in the C library, so neither our code nor our compiler's options can
// slow it. Stored nights hold its times, so the work must never change.
double TimeCalibration();

// The CPU time of the calling thread, so that other programs on the machine count for little.
double ThreadCpuSeconds();

// Adds up many short intervals on one thread, less the time that reading the clock takes.
class CpuTimer {
 public:
  CpuTimer();

  void Start() { started_at_ = ThreadCpuSeconds(); }
  void Stop() {
    total_ += ThreadCpuSeconds() - started_at_;
    ++intervals_;
  }

  double seconds() const;
  int64_t intervals() const { return intervals_; }
  // What the timer has added to the time of whatever encloses its intervals.
  double overhead_seconds() const { return 2 * static_cast<double>(intervals_) * read_seconds_; }

 private:
  double read_seconds_ = 0;
  double started_at_ = 0;
  double total_ = 0;
  int64_t intervals_ = 0;
};

// Times the calls of a run's driver. Give it to Simulation::WatchStrategy().
class StrategyTimer : public nav::StrategyCallObserver, public CpuTimer {
  void OnCall() override { Start(); }
  void OnReturn() override { Stop(); }
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_EXPERIMENT_CPU_TIMER_H_
