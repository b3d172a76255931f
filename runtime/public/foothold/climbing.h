// For embedding the climbing runtime. docs/climbing.md is the guide.
//
// Promised: CollisionWorld, ShapeWorld and its shapes, the mover, the public members of Runtime and
// AnchorGraph with their argument and result types, the refusal codes, the definitions, Bake,
// SolveHands, SolveTwoBone, FromYUp, ToYUp, and reading and writing documents and snapshots.
#ifndef FOOTHOLD_CLIMBING_H_
#define FOOTHOLD_CLIMBING_H_

#include "foothold/climbing/anchor_graph.h"
#include "foothold/climbing/bake.h"
#include "foothold/climbing/built_in.h"
#include "foothold/climbing/codec/documents.h"
#include "foothold/climbing/codec/state_documents.h"
#include "foothold/climbing/hand_ik.h"
#include "foothold/climbing/refusals.h"
#include "foothold/climbing/runtime.h"
#include "foothold/climbing/y_up.h"
#include "foothold/geometry/shape_world.h"

#endif  // FOOTHOLD_CLIMBING_H_
