#include <utility>
#include <vector>

#include "reports/store/json_files.h"
#include "reports/store/json_mapping.h"

namespace foothold::reports {

constexpr std::string_view kCellLetters = ".~#o";  // [Scene::Cell]

// A string of kCellLetters for each row.
static void MapCells(const JsonField& json, Scene& scene) {
  std::vector<std::string> rows(scene.rows);
  for (size_t cell = 0; cell < scene.cells.size(); ++cell)
    rows[cell / scene.columns] += kCellLetters[static_cast<size_t>(scene.cells[cell])];
  if (!json.reading()) return MapJson(json, rows);
  for (const JsonField& item : json.Items()) {
    const auto row = item.As<std::string>();
    if (scene.rows++ == 0) scene.columns = static_cast<int>(row.size());
    item.Require(std::cmp_equal(row.size(), scene.columns), "is not as long as the first row");
    item.Require(row.find_first_not_of(kCellLetters) == row.npos, "has an unknown cell");
    for (const char letter : row)
      scene.cells.push_back(static_cast<Scene::Cell>(kCellLetters.find(letter)));
  }
  json.Require(!scene.cells.empty(), "must not be empty");
}

// As one flat list: x, y, x, y.
static void MapJson(const JsonField& json, std::vector<Vec2>& path) {
  std::vector<double> numbers;
  for (const Vec2 point : path) numbers.insert(numbers.end(), {point.x, point.y});
  MapJson(json, numbers);
  json.Require(numbers.size() % 2 == 0, "must have an x and a y for each point");
  for (size_t i = 1; json.reading() && i < numbers.size(); i += 2)
    path.push_back({numbers[i - 1], numbers[i]});
}

static void MapJson(const JsonField& json, Scene& scene) {
  json.Field("cell_size", scene.cell_size)
      .Field("origin_x", scene.origin.x)
      .Field("origin_y", scene.origin.y)
      .Field("y_up", scene.y_up)
      .Field("tick", scene.tick)
      .Field("paths", scene.paths);
  json["cell_size"].Require(scene.cell_size > 0, "must be positive");
  MapCells(json["rows"], scene);
}

std::optional<std::string> ScenesText(const StudyRuns& study) {
  std::string text;
  for (size_t index = 0; index < study.conditions.size(); ++index) {
    const Condition& condition = study.conditions[index];
    for (const bool tuning : {false, true}) {
      const Scene& scene = (tuning ? condition.tuning : condition.runs).scene;
      if (scene.cells.empty()) continue;
      Json object = ToStoredJson(scene);
      object.update({{"condition", index}, {"tuning", tuning}});
      // One line each: indented, a study's paths would take millions.
      text += (text.empty() ? "[\n" : ",\n") + object.dump();
    }
  }
  return text.empty() ? std::nullopt : std::optional(text + "\n]\n");
}

Status ReadScenes(std::string_view text, const std::string& file, StudyRuns& study) {
  return JsonField::Read(text, file, [&](const JsonField& root) {
    for (const JsonField& item : root.Items()) {
      const auto index = item["condition"].As<int64_t>();
      if (!item["condition"].Require(index < std::ssize(study.conditions),
                                     "is not one of the conditions in manifest.json"))
        return;
      Condition& condition = study.conditions[index];
      Scene& scene = (item["tuning"].As<bool>() ? condition.tuning : condition.runs).scene;
      if (scene.cells.empty()) scene = item.As<Scene>();
    }
  });
}

}  // namespace foothold::reports
