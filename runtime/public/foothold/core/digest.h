#ifndef FOOTHOLD_CORE_DIGEST_H_
#define FOOTHOLD_CORE_DIGEST_H_

namespace foothold {

// A digest of the runtime's source code, which the build computes. Two builds can share objects or
// saved state only if their digests are equal.
const char* RuntimeDigest();

}  // namespace foothold

#endif  // FOOTHOLD_CORE_DIGEST_H_
