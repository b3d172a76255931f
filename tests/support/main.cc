#include <gmock/gmock.h>

#include <cstdlib>

int main(int argc, char** argv) {
  // Properties are seeded. Set RC_PARAMS to explore: RC_PARAMS="seed=7 max_success=10000".
  setenv("RC_PARAMS", "seed=1", /*overwrite=*/0);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
