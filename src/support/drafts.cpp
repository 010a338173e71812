#include "support/drafts.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>

#include "support/diagnostics.h"
#include "support/links.h"
#include "support/platform.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

/// A draft that has not changed for this long is no running build's.
constexpr std::chrono::minutes kAbandonedAfter{1};

/// Interruptions belong to the whole process, and several sets of drafts may live at once.
class HeldInterruptions {
 public:
  static void hold() {
    const std::lock_guard lock(mutex_);
    if (holders_++ == 0) holdInterruptions();
  }

  static void release() {
    const std::lock_guard lock(mutex_);
    if (--holders_ == 0) releaseInterruptions();
  }

 private:
  static inline std::mutex mutex_;
  static inline int holders_ = 0;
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

Drafts::Drafts() { HeldInterruptions::hold(); }

Drafts::~Drafts() {
  std::error_code absent;
  for (const Draft& draft : drafts_) {
    fs::remove(draft.fresh, absent);
    fs::remove(draft.former, absent);
  }
  HeldInterruptions::release();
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
    const std::error_code error = replaceFile(draft->fresh, draft->target);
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
  if (const std::error_code error = folderWriteError(target.parent_path()))
    throw MapError("cannot-write", "cannot write to this folder: " + error.message(), {target.parent_path().string()});
  std::error_code gone;
  for (const fs::directory_entry& entry : fs::directory_iterator(target.parent_path(), gone)) {
    if (isTemporaryFor(target.stem(), entry.path()) &&
        writeTimeOf(entry.path()) < fs::file_time_type::clock::now() - kAbandonedAfter)
      fs::remove(entry.path(), gone);
  }
}

}  // namespace mapc
