#ifndef FOOTHOLD_SIM_REPLAY_BUILD_IDENTITY_H_
#define FOOTHOLD_SIM_REPLAY_BUILD_IDENTITY_H_

#include <string>

#include "sim/replay/replay.pb.h"

namespace foothold::sim {

// A digest of every source file and plugin that can affect a run or how it is saved. Saved state is
// positional, so it is read only by a program with the digest that wrote it.
std::string SourceDigest();
bool HasThisSource(const replay::v1::Build& build);
// Whether that build gives the same state the same hash as this program does.
bool HashesAlike(const replay::v1::Build& build);

// This program, as its traces and checkpoints name it.
replay::v1::Build ThisBuildIdentity();

// "foothold 0.1.0 (commit 13a1404c2e0b)".
std::string BuildInWords(const replay::v1::Build& build);

}  // namespace foothold::sim

#endif  // FOOTHOLD_SIM_REPLAY_BUILD_IDENTITY_H_
