#pragma once

namespace mapc {

/// Returns the exit status.
int runCommandLine(int argc, const char* const* argv);

}  // namespace mapc
