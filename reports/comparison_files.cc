#include "reports/comparison_files.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "reports/csv.h"
#include "reports/html/comparison_page.h"
#include "reports/output_folder.h"
#include "reports/summary.h"

namespace foothold::reports {
namespace {

using Content = std::optional<std::string>;

struct Recipe {
  const char* name;
  Content (*make)(const Comparison&);
};

constexpr auto kRecipes = std::to_array<Recipe>({
    {"timings.csv",
     [](const Comparison& c) { return c.cpu_seconds.empty() ? Content() : TimingsCsv(c.runs); }},
    {"runs.csv", [](const Comparison& c) -> Content { return RunsCsv(c.runs); }},
    {"shadow.csv", [](const Comparison& c) -> Content { return ShadowCsv(c.runs); }},
    {"summary.json", [](const Comparison& c) -> Content { return SummaryJson(c); }},
    {"manifest.json", [](const Comparison& c) -> Content { return ManifestJson(c); }},
    {"report.html", [](const Comparison& c) -> Content { return ComparisonPage(c); }},
});

}  // namespace

Status CheckComparisonFolder(const std::filesystem::path& folder) {
  std::vector<OutputFile> files;
  files.reserve(kRecipes.size());
  // Not empty, so that a full disk shows.
  for (const Recipe& recipe : kRecipes) files.push_back({recipe.name, "\n"});
  return RehearseWriting(folder, files);
}

Status WriteComparison(const Comparison& comparison, const std::filesystem::path& folder) {
  std::vector<OutputFile> files;
  files.reserve(kRecipes.size());
  for (const Recipe& recipe : kRecipes) files.push_back({recipe.name, recipe.make(comparison)});
  return WriteFiles(folder, files);
}

}  // namespace foothold::reports
