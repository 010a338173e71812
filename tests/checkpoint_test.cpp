#include <atomic>
#include <set>

#include "busy_level.h"
#include "catch.h"

namespace mapc::test {
namespace {

namespace fs = std::filesystem;

/// Counts the items that it works out, and fails at one of them.
class FailingRunner : public Runner {
 public:
  explicit FailingRunner(int most = std::numeric_limits<int>::max()) : Runner(2), most_(most) {}

  void runBatch(const Batch& batch) override {
    if (batch.count > 0) steps.emplace(batch.step);
    Batch counted = batch;
    counted.run = [&](int item, std::string* packed) {
      if (items++ >= most_) throw std::runtime_error("stopped");
      batch.run(item, packed);
    };
    Runner::runBatch(counted);
  }

  std::atomic<int> items = 0;
  std::set<std::string> steps;

 private:
  int most_;
};

struct StoppedShop : BusyShop {
  explicit StoppedShop(const std::string& target) : BusyShop(target) {
    FailingRunner runner;
    REQUIRE(buildMap(options, runner).outcome == Outcome::Built);
    items = runner.items;
    steps = runner.steps;
    whole = takeResult();
    options.checkpointAfter = {};
  }

  void stopAfter(int most) const {
    FailingRunner runner(most);
    REQUIRE(buildMap(options, runner).outcome == Outcome::Failed);
  }

  /// Returns how many items that took.
  [[nodiscard]] int finish() const {
    FailingRunner runner;
    REQUIRE(buildMap(options, runner).outcome == Outcome::Built);
    CHECK_FALSE(fs::exists(path("level.vis.mapc")));
    CHECK_FALSE(fs::exists(path("level.light.mapc")));
    return runner.items;
  }

  int items;
  std::set<std::string> steps;
  std::string whole;
};

}  // namespace

TEST_CASE("a build that is stopped anywhere, even twice, works out no item again and gives the same bytes") {
  const std::string target = GENERATE("hl2", "quake", "goldsrc");
  const StoppedShop shop(target);
  if (target == "hl2") {
    for (const char* step :
         {"portal flow", "direct light", "transfers", "ambient cubes", "static props", "detail props"})
      CHECK(shop.steps.contains(step));
  }
  Random random(7);
  for (const int sixth : {0, 1, 2, 3, 4, 5}) {
    const int first = sixth == 0 ? 5 : shop.items * sixth / 6;
    const int second = sixth == 5 ? shop.items - first - 1 : random.below(shop.items / 8);
    CAPTURE(target, first, second);
    shop.stopAfter(first);
    shop.stopAfter(second);
    CHECK(shop.finish() == shop.items - first - second);
    CHECK((shop.takeResult() == shop.whole));
  }
}

TEST_CASE("a checkpoint that is cut off or damaged gives what is sound of it") {
  const StoppedShop shop("hl2");
  Random random(11);
  int allOfLight = 0;
  for (int trial = 0; trial < 6; ++trial) {
    shop.stopAfter(shop.items - 1);
    std::string bytes = shop.read("level.light.mapc");
    // The first trials hit the fields of the first head.
    const int place = trial < 3 ? 8 * trial + 7 : countOf(bytes) / 4 + random.below(countOf(bytes) / 4);
    trial == 3 ? bytes.resize(place) : static_cast<void>(bytes[place] ^= 0x40);
    shop.write("level.light.mapc", bytes);
    CAPTURE(trial, place);
    const int redone = shop.finish();
    if (trial == 0) allOfLight = redone;
    CHECK(redone > 1);
    CHECK((trial < 3 ? redone == allOfLight : redone < allOfLight));
    CHECK((shop.takeResult() == shop.whole));
  }
}

TEST_CASE("a checkpoint is not used for other work, or by a clean build") {
  StoppedShop shop("goldsrc");
  shop.stopAfter(shop.items - 1);
  SECTION("clean") {
    shop.options.reuses = false;
    CHECK(shop.finish() == shop.items);
  }
  SECTION("a light has changed") {
    shop.write("level.map", replaced(shop.read("level.map"), "255 128 64 300", "255 128 64 100"));
    std::ignore = shop.finish();
    const std::string resumed = shop.takeResult();
    CHECK(shop.finish() == shop.items);
    CHECK((shop.takeResult() == resumed));
    CHECK((resumed != shop.whole));
  }
}

TEST_CASE("a checkpoint is never written through a link, and one that cannot be written is only a warning") {
  const StoppedShop shop("quake");
  shop.write("notes.txt", "mine");
  fs::create_symlink("notes.txt", shop.path("level.light.mapc"));
  shop.write("level.vis.mapc/in the way", "");
  Runner runner(2);
  const BuildReport report = buildMap(shop.options, runner);
  CHECK(diagnosticOf(report, "cannot-remember").severity == Severity::Warning);
  CHECK(shop.read("notes.txt") == "mine");
  CHECK((shop.takeResult() == shop.whole));
}

TEST_CASE("a checkpoint outlasts a quick build, and a result that could not be remembered") {
  StoppedShop shop("quake");
  shop.stopAfter(shop.items - 1);
  BuildOptions other = shop.options;
  SECTION("quick") {
    other.quality = Quality::Fast;
    other.checkpointAfter = std::chrono::hours(1);
  }
  SECTION("not remembered") {
    fs::remove(shop.path("level.mapc"));
    shop.write("level.mapc/in the way", "");
  }
  Runner runner(2);
  REQUIRE(buildMap(other, runner).outcome == Outcome::Built);
  CHECK(fs::exists(shop.path("level.light.mapc")));
}

TEST_CASE("a short stage writes no checkpoint") {
  StoppedShop shop("quake");
  shop.options.checkpointAfter = std::chrono::hours(1);
  shop.stopAfter(shop.items - 1);
  CHECK_FALSE(fs::exists(shop.path("level.light.mapc")));
}

}  // namespace mapc::test
