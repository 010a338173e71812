#include "cli/cli.h"
#include "farm/farm.h"
#include "pipeline/build.h"

int main(int argc, char** argv) {
  return mapc::leadOrServe([&] { return mapc::runCommandLine(argc, argv); }, mapc::carryOutOrder);
}
