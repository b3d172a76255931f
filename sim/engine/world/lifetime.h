#ifndef FOOTHOLD_SIM_ENGINE_WORLD_LIFETIME_H_
#define FOOTHOLD_SIM_ENGINE_WORLD_LIFETIME_H_

#include "runtime/core/random.h"
#include "scenarios/scenario.h"

namespace foothold::sim {

// How long obstacles of one kind last. The fields have the ranges of Churn.Kind.
struct Lifetime {
  // In seconds.
  double Draw(RandomStream& random) const;

  v1::Churn::Lifetime distribution = v1::Churn::EXPONENTIAL;
  double mean_seconds = 1;
  double sigma = 1;  // For LOG_NORMAL.
  double alpha = 2;  // For PARETO.
};

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_ENGINE_WORLD_LIFETIME_H_
