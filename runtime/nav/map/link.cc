#include "foothold/nav/link.h"

namespace foothold::nav {

double Link::length() const {
  double length = 0;
  for (size_t i = 1; i < course.size(); ++i) length += Distance(course[i - 1], course[i]);
  return length;
}

void Link::Persist(Archive& archive) {
  archive.Field("ref", ref).Field("profile", profile).Field("from", from).Field("to", to);
  archive.Field("cost", cost).Field("course", course).Field("recipe", recipe);
}

}  // namespace foothold::nav
