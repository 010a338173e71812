#include "support/watch.h"

#include <algorithm>
#include <thread>
#include <utility>
#include <vector>

#include "support/platform.h"

namespace fs = std::filesystem;

namespace mapc {
namespace {

/// Editors save by renaming, so a file may be missing for a moment.
std::vector<fs::file_time_type> timesOf(const std::set<std::string>& files) {
  std::vector<fs::file_time_type> times;
  for (const std::string& file : files) times.push_back(writeTimeOf(file));
  return times;
}

}  // namespace

// Polling works alike on every system, and on a network share.
void waitForSave(const std::set<std::string>& files, fs::file_time_type start) {
  std::vector<fs::file_time_type> last = timesOf(files);
  const auto now = fs::file_time_type::clock::now();
  bool isSaved = std::ranges::any_of(last, [&](fs::file_time_type time) { return time >= start && time <= now; });
  for (bool isChanging = false; !isSaved || isChanging; isSaved |= isChanging) {
    std::this_thread::sleep_for(std::chrono::milliseconds(150));
    const std::vector<fs::file_time_type> times = timesOf(files);
    isChanging = std::exchange(last, times) != times;
  }
}

}  // namespace mapc
