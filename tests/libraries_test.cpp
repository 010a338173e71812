// What oneTBB and Embree ask of their callers.

#include <tbb/task_group.h>

#include <limits>
#include <numeric>

#include "catch.h"
#include "geometry/ray_scene.h"
#include "support/parallel.h"
#include "support/runner.h"
#include "workshop.h"

namespace mapc::test {

TEST_CASE("a loop that returns is done, even inside one that has failed") {
  int sum = 0;
  tbb::task_group outer;
  outer.run_and_wait([&] {
    outer.cancel();
    const std::vector<int> ones = mapInParallel(100, [](int) { return 1; });
    sum = std::reduce(ones.begin(), ones.end());
  });
  CHECK(sum == 100);
}

TEST_CASE("of a batch's errors, the first is told at any number of threads") {
  Runner runner(GENERATE(1, 4));
  const auto failFromHalf = [](int index) {
    if (index >= 50000) throw std::runtime_error(std::to_string(index));
  };
  for (int trial = 0; trial < 20; ++trial) CHECK_THROWS_WITH(runner.forEach("", 100010, failFromHalf), "50000");
}

TEST_CASE("a ray with a part that is no number hits nothing, and leaves its packet alone") {
  onEveryInstructionSet([] {
    constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
    RayScene scene;
    scene.add({Vec3(-9, -9, 1), Vec3(9, -9, 1), Vec3(0, 9, 1)}, 0);
    scene.commit();
    for (const RaySpread spread : {RaySpread::Apart, RaySpread::Together}) {
      RayPacket rays{};
      rays.set(0, Vec3f::Zero(), Vec3f::UnitZ(), 2);
      rays.set(1, Vec3f::Zero(), Vec3f::UnitZ(), kNan);
      rays.set(2, Vec3f::Constant(kNan), Vec3f::UnitZ(), 2);
      rays.set(3, Vec3f::Zero(), Vec3f::Constant(kNan), 2);
      rays.set(4, Vec3f::Zero(), Vec3f::UnitZ(), 0.5F);
      RayPacket shadows = rays;
      CHECK(scene.unblocked(shadows, firstLanes(5), spread) == 1U << 4);
      scene.intersect(rays, firstLanes(5), spread);
      CHECK(rays.triangle[0] == 0);
      CHECK(std::ranges::count(rays.triangle, -1) == kPacketSize - 1);
    }
  });
}

}  // namespace mapc::test
