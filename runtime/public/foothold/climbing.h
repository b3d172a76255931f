// For embedding the climbing runtime. docs/climbing.md is the guide.
//
// Promised: CollisionWorld, ShapeWorld and its shapes, the mover, the public members of Runtime and
// AnchorGraph with what they take and give, the refusals' codes, the definitions, Bake, and reading
// and writing documents and snapshots.
#ifndef FOOTHOLD_CLIMBING_H_
#define FOOTHOLD_CLIMBING_H_

#include "runtime/climbing/anchors/anchor_graph.h"
#include "runtime/climbing/anchors/bake.h"
#include "runtime/climbing/codec/documents.h"
#include "runtime/climbing/codec/state_documents.h"
#include "runtime/climbing/definitions/built_in.h"
#include "runtime/climbing/refusals.h"
#include "runtime/climbing/runtime.h"
#include "runtime/geometry/shape_world.h"

#endif  // FOOTHOLD_CLIMBING_H_
