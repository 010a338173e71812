#include "cli/cli.h"

int main(int argc, char** argv) { return mapc::runCommandLine(argc, argv); }
