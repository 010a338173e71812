#include "cli/opener.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include <array>

namespace mapc {

void openOnDesktop(const std::filesystem::path& file) {
  std::string opener = "xdg-open";
  // A whole path cannot be taken for an option or an address.
  std::string path = std::filesystem::absolute(file).string();
  const std::array<char*, 3> arguments{opener.data(), path.data(), nullptr};

  // The browser outlives mapc. It must not keep an editor waiting for the end of the output, nor go with a Ctrl-C.
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  if (posix_spawnp(nullptr, opener.c_str(), &streams, &attributes, arguments.data(), environ) != 0)
    fmt::print("{} could not be run; open the page in a browser\n", opener);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
}

}  // namespace mapc
