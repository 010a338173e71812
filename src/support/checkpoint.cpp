#include "support/checkpoint.h"

#include <cerrno>
#include <utility>

#include "support/hash.h"
#include "support/parcel.h"

namespace mapc {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::milliseconds kBetweenFlushes{200};

}  // namespace

Checkpoint::Checkpoint(fs::path file, std::function<Digest()> key, Clock::duration delay, bool resumes)
    : file_(std::move(file)), makeKey_(std::move(key)), wantedFrom_(Clock::now() + delay) {
  // Through a link, it would add to a file that the user did not name.
  std::error_code absent;
  if (resumes && fs::is_regular_file(fs::symlink_status(file_, absent))) load();
  if (hasResumed()) wantedFrom_ = Clock::now();
}

// The key is in every seal, since two builds of one map may be adding to the file at once.
uint64_t Checkpoint::sealOf(int64_t batch, std::string_view parcel) {
  if (!key_) key_ = makeKey_();
  return scramble(static_cast<uint64_t>(*key_) + batch) ^ static_cast<uint64_t>(digestOf(parcel));
}

void Checkpoint::load() {
  std::ifstream in(file_, std::ios::binary | std::ios::ate);
  const auto size = static_cast<uint64_t>(in.tellg());
  in.seekg(0);
  std::string parcel;
  for (Head head{}; in.read(reinterpret_cast<char*>(&head), sizeof(head)) && head.size <= size - soundBytes_;) {
    parcel.resize(head.size);
    if (!in.read(parcel.data(), std::ssize(parcel)) || head.seal != sealOf(head.batch, parcel)) return;
    saved_[head.batch] += parcel;
    soundBytes_ += sizeof(head) + head.size;
  }
}

std::string Checkpoint::beginBatch() {
  auto saved = saved_.extract(++batch_);
  // Two builds that ran at once have each added the same items.
  return saved ? withoutRepeats(saved.mapped()) : std::string();
}

void Checkpoint::open() {
  std::error_code error;
  if (hasResumed()) {
    fs::resize_file(file_, soundBytes_, error);
  } else {
    fs::remove(file_, error);
  }
  if (!error) out_.open(file_, std::ios::binary | std::ios::app);
}

void Checkpoint::add(std::string_view parcel) {
  const std::lock_guard lock(mutex_);
  if (failure_) return;
  if (!out_.is_open()) open();
  const Head head{sealOf(batch_, parcel), batch_, parcel.size()};
  out_.write(reinterpret_cast<const char*>(&head), sizeof(head)).write(parcel.data(), std::ssize(parcel));
  if (const Clock::time_point now = Clock::now(); now - flushed_ >= kBetweenFlushes) {
    out_.flush();
    flushed_ = now;
  }
  if (out_) return;
  failure_ = std::generic_category().message(errno);
  // On a full disk, the map needs the room more.
  out_.close();
  std::error_code absent;
  fs::remove(file_, absent);
}

}  // namespace mapc
