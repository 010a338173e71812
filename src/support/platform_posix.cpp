#include "support/platform.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <tuple>

#ifdef __APPLE__
#include <mach-o/dyld.h>

#include <climits>

extern "C" char** environ;
#endif

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// The handlers of signals belong to the whole process.
struct HeldSignals {
  static constexpr std::array kNumbers{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
  static inline std::array<struct sigaction, kNumbers.size()> usual{};
  static inline std::atomic<unsigned> caught = 0;
};

#ifdef __APPLE__
constexpr const char* kOpener = "open";

fs::path linkToExecutable() {
  std::array<char, PATH_MAX> path{};
  uint32_t size = path.size();
  return _NSGetExecutablePath(path.data(), &size) == 0 ? path.data() : "";
}
#else
constexpr const char* kOpener = "xdg-open";

fs::path linkToExecutable() { return "/proc/self/exe"; }
#endif

}  // namespace

double cpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// This fails only where the priority is lower already.
void lowerPriority() {
  constexpr int kLowPriority = 10;
  setpriority(PRIO_PROCESS, 0, kLowPriority);
}

void holdInterruptions() {
  struct sigaction action {};
  action.sa_flags = SA_RESTART;
  // Past a limit on the size of files, the write then fails as on a full disk.
  action.sa_handler = [](int number) { HeldSignals::caught |= number == SIGXFSZ ? 0 : 1U << number; };
  for (size_t i = 0; i < HeldSignals::kNumbers.size(); ++i)
    sigaction(HeldSignals::kNumbers[i], &action, &HeldSignals::usual[i]);
}

void releaseInterruptions() {
  for (size_t i = 0; i < HeldSignals::kNumbers.size(); ++i)
    sigaction(HeldSignals::kNumbers[i], &HeldSignals::usual[i], nullptr);
  const unsigned waiting = HeldSignals::caught.exchange(0);
  for (const int number : HeldSignals::kNumbers) {
    if ((waiting & 1U << number) != 0) std::ignore = std::raise(number);
  }
}

std::optional<fs::path> runningExecutable() {
  std::error_code error;
  fs::path file = fs::canonical(linkToExecutable(), error);
  return error ? std::nullopt : std::optional(std::move(file));
}

std::optional<fs::path> registeredSteamFolder() { return std::nullopt; }

std::optional<std::string> startOpener(const fs::path& file) {
  std::string opener = kOpener;
  std::string path = file.string();
  const std::array<char*, 3> arguments{opener.data(), path.data(), nullptr};

  // The browser outlives mapc. It must not keep an editor waiting for the end of the output, nor go with a Ctrl-C.
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
#ifdef __GLIBC__
  posix_spawn_file_actions_addclosefrom_np(&streams, STDERR_FILENO + 1);  // mpirun waits on others
#endif
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const int error = posix_spawnp(nullptr, opener.c_str(), &streams, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&streams);
  return error == 0 ? std::nullopt : std::optional(opener + " could not be run");
}

std::optional<int> terminalColumns() {
  if (isatty(STDOUT_FILENO) == 0) return std::nullopt;
  winsize window{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 ? window.ws_col : 0;
}

std::string forTerminal(std::string_view text) { return std::string(text); }

std::error_code folderWriteError(const fs::path& folder) {
  return {access(folder.c_str(), W_OK) == 0 ? 0 : errno, std::generic_category()};
}

std::error_code replaceFile(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  return error;
}

fs::file_time_type writeTimeOf(const fs::path& file) {
  std::error_code missing;
  return fs::last_write_time(file, missing);
}

}  // namespace mapc
