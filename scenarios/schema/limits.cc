#include "scenarios/schema/limits.h"

#include <format>
#include <utility>

#include "foothold/geometry/triangle_mesh.h"
#include "scenarios/loading/text/words.h"

namespace foothold::scenarios {

Error LimitExceeded(std::string where, int64_t limit, std::string_view unit) {
  return {"limit.exceeded", std::move(where),
          std::format("exceeds the limit of {} {}", Grouped(limit), unit)};
}

Status CheckFileLimit(std::string where, uint64_t bytes) {
  if (bytes <= uint64_t{kMostFileMebibytes} << 20) return {};
  return LimitExceeded(std::move(where), kMostFileMebibytes, "MiB in a file");
}

Status CheckTriangleLimit(std::string_view where, double triangles) {
  if (triangles <= TriangleMesh::kMostTriangles) return {};
  return LimitExceeded(std::string(where), TriangleMesh::kMostTriangles, "triangles");
}

Status CheckGridLimit(std::string where, double columns, double rows) {
  if (columns <= kMostCellsPerSide && rows <= kMostCellsPerSide) return {};
  return Error{"limit.exceeded", std::move(where),
               std::format("a size of {0} x {1} exceeds the limit of {2} x {2} cells",
                           Decimal(columns), Decimal(rows), kMostCellsPerSide)};
}

}  // namespace foothold::scenarios
