#include "sim/plugins/plugin.h"

#include <dlfcn.h>

#include <filesystem>
#include <set>
#include <string_view>

#include "foothold/core/hash.h"
#include "scenarios/loading/text/files.h"

namespace foothold {

const char* RuntimeDigest();  // The build writes this function.

}  // namespace foothold

namespace foothold::sim {
namespace {

template <typename Function>
Function* FunctionOf(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

Result<std::vector<nav::StrategyInfo>> StrategiesOf(const std::string& file) {
  const auto refuse = [&](const std::string& cause) {
    return Error{"plugin.refused", file, cause};
  };
  // A bare name would be looked for among the system's libraries.
  void* const library = dlopen(std::filesystem::absolute(file).c_str(), RTLD_NOW | RTLD_LOCAL);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps one for each thread.
  if (library == nullptr) return refuse(std::string("cannot be loaded: ") + dlerror());
  auto* const runtime = FunctionOf<const char*()>(library, "FootholdPluginRuntime");
  auto* const add = FunctionOf<void(nav::StrategyRegistry&)>(library, "FootholdPluginStrategies");
  if (runtime == nullptr || add == nullptr) return refuse("has no FOOTHOLD_PLUGIN entry point");
  if (std::string_view(runtime()) != RuntimeDigest())
    return refuse("was built against another version of Foothold; build it again against this one");
  auto* const layout = FunctionOf<size_t()>(library, "FootholdPluginLayout");
  if (layout == nullptr || layout() != sizeof(nav::StrategyInfo))
    return refuse("was built with an incompatible standard library ABI, as with _GLIBCXX_DEBUG");

  nav::StrategyRegistry registry;
  const size_t built_in = registry.all().size();
  if (const auto thrown = ThrownBy([&] { add(registry); }))
    return refuse("could not add its strategies: " + *thrown);
  if (registry.all().size() <= built_in) return refuse("adds no strategy");
  return std::vector(registry.all().begin() + static_cast<ptrdiff_t>(built_in),
                     registry.all().end());
}

}  // namespace

Result<ExternalStrategies> LoadPlugins(std::span<const std::string> files) {
  ExternalStrategies externals;
  std::set<uint64_t> loaded;
  for (const std::string& file : files) {
    FOOTHOLD_ASSIGN_OR_RETURN(const std::string code, scenarios::ReadBytes(file));
    const uint64_t digest = Hasher().Add(code).value();
    if (!loaded.insert(digest).second) continue;
    FOOTHOLD_ASSIGN_OR_RETURN(const std::vector<nav::StrategyInfo> strategies, StrategiesOf(file));
    for (const nav::StrategyInfo& strategy : strategies) {
      FOOTHOLD_ASSIGN_OR_RETURN(externals.emplace_back(),
                                ExternalStrategy::Register(strategy, {file, digest}));
    }
  }
  return externals;
}

}  // namespace foothold::sim
