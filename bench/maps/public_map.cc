#include "bench/maps/public_map.h"

#include <cstdlib>
#include <filesystem>
#include <string>
#include <variant>

#include "bench/support/measure.h"
#include "scenarios/maps/benchmark.h"

namespace foothold::bench {
namespace {

std::filesystem::path QueriesOf(std::string_view map) {
  const char* folder = std::getenv("FOOTHOLD_MAPS");
  return std::filesystem::absolute(folder != nullptr ? folder : "../shared/maps") /
         (std::string(map) + ".map.scen");
}

}  // namespace

std::optional<PublicMap> ReadPublicMap(benchmark::State& state, std::string_view name) {
  const std::filesystem::path file = IsTiny() ? FOOTHOLD_TINY_QUERIES : QueriesOf(name);
  if (!std::filesystem::exists(file)) {
    state.SkipWithMessage("there is no " + file.string() + "; set FOOTHOLD_MAPS");
    return std::nullopt;
  }
  const Result<scenarios::Benchmark> loaded = scenarios::LoadBenchmark(file);
  if (!loaded.ok()) {
    Fail(state, loaded.error().ToString());
    return std::nullopt;
  }
  PublicMap map = {file.parent_path() / file.stem(), loaded->map};
  for (const scenarios::BenchmarkCommand& command : loaded->commands) {
    if (const auto* query = std::get_if<scenarios::Query>(&command)) map.queries.push_back(*query);
  }
  return map;
}

}  // namespace foothold::bench
