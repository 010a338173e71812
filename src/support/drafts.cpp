#include "support/drafts.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <mutex>
#include <random>

#include "support/diagnostics.h"
#include "support/links.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// A draft that has not changed for this long is no running build's.
constexpr std::chrono::minutes kAbandonedAfter{1};

/// The handlers of signals belong to the whole process.
class HeldSignals {
 public:
  static void hold() {
    const std::lock_guard lock(mutex_);
    if (holders_++ > 0) return;
    struct sigaction action {};
    action.sa_flags = SA_RESTART;
    // Past a limit on the size of files, the write then fails as on a full disk.
    action.sa_handler = [](int number) { caught_ |= number == SIGXFSZ ? 0 : 1U << number; };
    for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &usual_[i]);
  }

  static void release() {
    const std::lock_guard lock(mutex_);
    if (--holders_ > 0) return;
    for (size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &usual_[i], nullptr);
    const unsigned waiting = caught_.exchange(0);
    for (const int number : kSignals) {
      if ((waiting & 1U << number) != 0) std::ignore = std::raise(number);
    }
  }

 private:
  static constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
  static inline std::mutex mutex_;
  static inline int holders_ = 0;
  static inline std::array<struct sigaction, kSignals.size()> usual_{};
  static inline std::atomic<unsigned> caught_ = 0;
};

MapError failure(const fs::path& path, const std::error_code& error) {
  return {"cannot-write", "cannot write the file: " + error.message(), {path.string()}};
}

/// Renaming over a link would replace the link, and over a device or pipe would destroy it.
fs::path targetOf(const fs::path& path) {
  std::error_code absent;
  if (const fs::file_status status = fs::status(path, absent); fs::exists(status) && !fs::is_regular_file(status))
    throw MapError("cannot-write", "cannot write here: it is not a plain file", {path.string()});
  if (isDisguisedLink(path))
    throw MapError("cannot-write", "cannot write here: it is a link to another kind of file", {path.string()});
  return fs::is_symlink(path, absent) ? fs::weakly_canonical(path, absent) : path;
}

/// A random name keeps two builds of one map from sharing it.
fs::path temporaryFor(fs::path target) { return target += fmt::format(".{:08x}.tmp", std::random_device{}()); }

bool isTemporaryFor(const fs::path& stem, const fs::path& file) {
  const std::string number = file.stem().extension().string();
  return file.extension() == ".tmp" && file.stem().stem().stem() == stem && number.size() == 9 &&
         number.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
}

}  // namespace

Drafts::Drafts() { HeldSignals::hold(); }

Drafts::~Drafts() {
  std::error_code absent;
  for (const Draft& draft : drafts_) {
    fs::remove(draft.fresh, absent);
    fs::remove(draft.former, absent);
  }
  HeldSignals::release();
}

void Drafts::add(const fs::path& path, std::span<const std::string_view> parts) {
  const fs::path target = targetOf(path);
  const Draft& draft = drafts_.emplace_back(Draft{path, target, temporaryFor(target), temporaryFor(target)});
  std::ofstream out(draft.fresh, std::ios::binary);
  for (const std::string_view bytes : parts) out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  out.close();
  if (!out) throw failure(path, {errno != 0 ? errno : EIO, std::generic_category()});
  std::error_code absent;
  if (const fs::file_status old = fs::status(target, absent); !absent)
    fs::permissions(draft.fresh, old.permissions(), absent);
}

// On Windows' disks a file that a game has open cannot be replaced, and its .lit must then stay as it was too.
void Drafts::publish() const {
  std::error_code absent;
  for (auto draft = drafts_.begin(); draft != drafts_.end(); ++draft) {
    if (draft + 1 != drafts_.end()) fs::rename(draft->target, draft->former, absent);
    std::error_code error;
    fs::rename(draft->fresh, draft->target, error);
    if (!error) continue;
    for (auto done = drafts_.begin(); done <= draft; ++done) {
      if (done != draft) fs::remove(done->target, absent);
      fs::rename(done->former, done->target, absent);
    }
    throw failure(draft->path, error);
  }
}

void prepareToWrite(const fs::path& path) {
  const fs::path target = fs::absolute(targetOf(path));
  if (access(target.parent_path().c_str(), W_OK) != 0) {
    throw MapError("cannot-write", "cannot write to this folder: " + std::generic_category().message(errno),
                   {target.parent_path().string()});
  }
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), gone)) {
    if (isTemporaryFor(target.stem(), entry.path()) &&
        entry.last_write_time(gone) < fs::file_time_type::clock::now() - kAbandonedAfter)
      fs::remove(entry.path(), gone);
  }
}

}  // namespace mapc
