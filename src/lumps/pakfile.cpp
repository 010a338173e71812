#include "lumps/pakfile.h"

#include <zip.h>

#include <memory>
#include <stdexcept>

namespace mapc {
namespace {

constexpr zip_uint16_t kFirstOfJanuary1980 = 1 << 5 | 1;
constexpr size_t kCommentSize = 32;

void check(bool succeeded) {
  if (!succeeded) throw std::runtime_error("the pakfile could not be put together");
}

}  // namespace

std::string writePakfile(const std::map<std::string, std::string>& files) {
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip(zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr),
                                                     zip_discard);
  check(zip != nullptr);
  zip_source_keep(memory.get());
  for (const auto& [name, bytes] : files) {
    const zip_int64_t added = zip_file_add(
        zip.get(), name.c_str(), zip_source_buffer(zip.get(), bytes.data(), bytes.size(), 0), ZIP_FL_ENC_GUESS);
    const auto index = static_cast<zip_uint64_t>(added);
    check(added >= 0 && zip_set_file_compression(zip.get(), index, ZIP_CM_STORE, 0) == 0 &&
          zip_file_set_dostime(zip.get(), index, 0, kFirstOfJanuary1980, 0) == 0);
  }
  // Valve's comment is padded with NULs, which the library refuses, so it goes in afterwards.
  check(zip_set_archive_comment(zip.get(), std::string(kCommentSize, ' ').c_str(), kCommentSize) == 0);
  check(zip_close(zip.get()) == 0);
  std::ignore = zip.release();

  zip_stat_t status{};
  check(zip_source_stat(memory.get(), &status) == 0 && zip_source_open(memory.get()) == 0);
  std::string archive(status.size - kCommentSize, '\0');
  check(zip_source_read(memory.get(), archive.data(), archive.size()) == static_cast<zip_int64_t>(archive.size()));
  archive += "XZP1 0";
  archive.resize(status.size);
  return archive;
}

}  // namespace mapc
