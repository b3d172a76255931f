#include "sim/replay/build_identity.h"

#include <format>

#include "sim/engine/strategies.h"
#include "sim/experiment/build_info.h"

namespace foothold {

const char* ProgramSourceDigest();  // The build writes this function.

}  // namespace foothold

namespace foothold::sim {

std::string SourceDigest() {
  const uint64_t externals = ExternalStrategyDigest();
  return ProgramSourceDigest() + (externals != 0 ? std::format("+{:016x}", externals) : "");
}

bool HasThisSource(const replay::v1::Build& build) {
  return build.source_digest() == SourceDigest();
}

bool HashesAlike(const replay::v1::Build& build) {
  static const int64_t kOurs = ThisBuild().hash_version;
  return build.hash_version() == kOurs;
}

replay::v1::Build ThisBuildIdentity() {
  const reports::Manifest manifest = ThisBuild();
  replay::v1::Build build;
  build.set_version(manifest.version);
  build.set_commit(manifest.commit);
  build.set_compiler(manifest.compiler);
  build.set_mujoco_version(manifest.mujoco_version);
  build.set_platform(manifest.platform);
  build.set_platform_fingerprint(manifest.platform + ", MuJoCo " + manifest.mujoco_version);
  build.set_source_digest(SourceDigest());
  build.set_hash_version(manifest.hash_version);
  return build;
}

std::string BuildInWords(const replay::v1::Build& build) {
  return std::format("foothold {} (commit {})", build.version(), build.commit());
}

}  // namespace foothold::sim
