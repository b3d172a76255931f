#ifndef FOOTHOLD_BENCH_SUPPORT_AGREEMENT_H_
#define FOOTHOLD_BENCH_SUPPORT_AGREEMENT_H_

#include <benchmark/benchmark.h>

#include <format>

#include "bench/support/measure.h"

namespace foothold::bench {

// How many of a peer's answers are the same as ours.
class Agreement {
 public:
  void Add(bool same) {
    same_ += same ? 1 : 0;
    ++all_;
  }

  // Reports the share as `agreement`. Under `least`, fails the benchmark and returns false.
  bool Require(double least, benchmark::State& state) const {
    const double share = same_ / all_;
    state.counters["agreement"] = share;
    if (share >= least) return true;
    Fail(state, std::format("only {} of the peer's {} answers agree", same_, all_));
    return false;
  }

 private:
  double same_ = 0;
  double all_ = 0;
};

}  // namespace foothold::bench

#endif  // FOOTHOLD_BENCH_SUPPORT_AGREEMENT_H_
