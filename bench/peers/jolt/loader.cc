// Jolt needs AVX2. All code that is compiled for it is in a plug-in, so that the linker cannot pick
// its copy of an inline function for our side, and so that other processors never load it.
#include <dlfcn.h>

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "bench/peers/jolt.h"
#include "foothold/core/check.h"

namespace foothold::bench {

std::optional<std::string> WhyNoJolt() {
  if (!FOOTHOLD_HAS_JOLT) return "Jolt is not installed; ./dev bench installs it";
  if (!__builtin_cpu_supports("avx2")) return "Jolt needs a processor with AVX2";
  return std::nullopt;
}

std::unique_ptr<JoltWorld> MakeJoltWorld(std::span<const PosedShape> boxes) {
  FOOTHOLD_CHECK(!WhyNoJolt(), "Jolt can run");
  static void* const plugin = dlopen("$ORIGIN/jolt_plugin.so", RTLD_NOW | RTLD_LOCAL);
  void* const entry = plugin != nullptr ? dlsym(plugin, "NewJoltWorld") : nullptr;
  if (entry == nullptr) FailInvariant(dlerror(), __FILE_NAME__, __LINE__);
  using Entry = JoltWorld*(const PosedShape*, size_t);
  std::unique_ptr<JoltWorld> world(reinterpret_cast<Entry*>(entry)(boxes.data(), boxes.size()));
  FOOTHOLD_CHECK(world != nullptr, "Jolt's library matches its headers");
  return world;
}

}  // namespace foothold::bench
