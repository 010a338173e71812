#include <regex>

#include "../busy_level.h"
#include "../catch.h"

namespace mapc::test {
namespace {

/// All ranks but the first start in an empty folder, and `others` may put a command before their mapc.
int runOnFarm(const BusyShop& shop, int ranks, const std::string& more = "", const std::string& others = "") {
  std::filesystem::create_directory(shop.path("empty"));
  const std::string build = fmt::format("'{}' build {} {}", MAPC_EXECUTABLE, shop.flags, more);
  return exitStatusOf(fmt::format(
      "cd '{0}' && timeout 300 '{1}' -n 1 {2} : -n {3} -wdir '{0}/empty' {4} {2} >output.txt 2>&1 </dev/null",
      shop.path("").string(), MAPC_MPIEXEC, build, ranks - 1, others));
}

std::string builtAlone(const BusyShop& shop, const std::string& more = "") {
  REQUIRE(run(shop, fmt::format("build {} {}", shop.flags, more)) == 0);
  return shop.takeResult();
}

}  // namespace

TEST_CASE("2, 3 and 4 ranks give the bytes of one machine, and only the first needs any file") {
  const BusyShop shop(GENERATE("hl2", "quake", "goldsrc"));
  const std::string alone = builtAlone(shop, "--quality final");
  int doneByOthers = 0;
  for (const int ranks : {2, 3, 4}) {
    const int threads = ranks == 3 ? 2 : 1;
    const int status = runOnFarm(shop, ranks, fmt::format("--quality final --threads {}", threads));
    const std::string output = shop.read("output.txt");
    INFO(output);
    REQUIRE(status == 0);
    CHECK((shop.takeResult() == alone));
    std::smatch tally;
    REQUIRE(
        std::regex_search(output, tally, std::regex(R"((\d+) ranks with (\d+) threads shared (\d+) .* did (\d+))")));
    CHECK(std::stoi(tally[1]) == ranks);
    CHECK(std::stoi(tally[2]) == ranks * threads);
    doneByOthers += std::stoi(tally[3]) - std::stoi(tally[4]);
  }
  CHECK(doneByOthers > 0);
  CHECK(std::filesystem::is_empty(shop.path("empty")));
}

TEST_CASE("the other ranks keep to the first one's instruction set") {
  const BusyShop shop("hl2");
  const std::string alone = builtAlone(shop, "--simd sse4");
  REQUIRE(runOnFarm(shop, 2, "--simd sse4") == 0);
  CHECK((shop.takeResult() == alone));
}

TEST_CASE("a farm ends with the status of a build that fails") {
  const BusyShop shop("quake");
  CHECK(runOnFarm(shop, 2, "--no-such-option") == 2);
  shop.write("level.map", "{ (");
  CHECK(runOnFarm(shop, 2) == 1);
}

TEST_CASE("a build that has lost a rank resumes, on a farm of another size or alone") {
  const BusyShop shop("hl2");
  const std::string more = "--quality final --threads 1 --checkpoint 0";
  const std::string alone = builtAlone(shop, more);
  // The rank is held still while its fate is decided, so the build cannot run on to its end.
  shop.write("doomed", R"("$@" &
while kill -STOP $! && ! test -s ../level.light.mapc; do kill -CONT $!; sleep 0.002; done
kill -KILL $! $$
)");
  for (const int ranks : {3, 1}) {
    REQUIRE(runOnFarm(shop, 2, more, "bash ../doomed") != 0);
    REQUIRE_FALSE(std::filesystem::exists(shop.path("level.bsp")));
    REQUIRE((ranks > 1 ? runOnFarm(shop, ranks, more) : run(shop, fmt::format("build {} {}", shop.flags, more))) == 0);
    CHECK(shop.read("output.txt").find("the light goes on from") != std::string::npos);
    CHECK((shop.takeResult() == alone));
  }
}

TEST_CASE("a farm stores an item once that two builds have saved") {
  BusyShop shop("hl2");
  const std::string alone = builtAlone(shop);
  // While its memory cannot be written, a build leaves its checkpoints.
  shop.write("level.mapc/in the way", "");
  REQUIRE(run(shop, fmt::format("build {} --checkpoint 0", shop.flags)) == 0);
  std::filesystem::remove_all(shop.path("level.mapc"));
  std::filesystem::remove(shop.path("level.bsp"));
  shop.write("level.light.mapc", shop.read("level.light.mapc") + shop.read("level.light.mapc"));
  REQUIRE(runOnFarm(shop, 2) == 0);
  CHECK(shop.read("output.txt").find("the light goes on from") != std::string::npos);
  CHECK((shop.takeResult() == alone));
}

TEST_CASE("a rank that another MPI's launcher has started is refused") {
  const BusyShop shop("quake");
  CHECK(exitStatusOf(fmt::format("cd '{}' && PMIX_RANK=1 '{}' build level.map 2>output.txt", shop.path("").string(),
                                 MAPC_EXECUTABLE)) != 0);
  CHECK_FALSE(std::filesystem::exists(shop.path("level.bsp")));
}

}  // namespace mapc::test
