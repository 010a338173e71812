#include "lumps/pakfile.h"

#include <fmt/format.h>
#include <lzma.h>
#include <zip.h>

#include <array>
#include <limits>
#include <memory>

#include "lumps/lzma.h"
#include "support/bytes.h"
#include "support/input_limits.h"
#include "support/text.h"

namespace mapc {
namespace {

constexpr uint16_t kCommentSize = 32;
constexpr size_t kMostEntries = std::numeric_limits<uint16_t>::max();
constexpr size_t kMostBytes = std::numeric_limits<int32_t>::max();
/// Valve's reader loses its place in the directory at a longer one.
constexpr size_t kLongestPackedName = 259;
/// The version of the LZMA SDK that Valve's tools use, and the size of the settings that follow.
constexpr std::array<char, 4> kLzmaPrefix{9, 38, kLzmaSettingsSize, 0};

uint32_t checksumOf(std::string_view bytes) {
  return lzma_crc32(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), 0);
}

[[noreturn]] void damaged(std::string_view name) {
  throw MapError("damaged-file", fmt::format("the packed file '{}' is damaged", name));
}

PakEntry readEntry(zip_t* zip, const zip_stat_t& status, size_t zipSize) {
  PakEntry entry{
      contentPath(status.name), {}, static_cast<uint32_t>(status.size), status.crc, status.comp_method == ZIP_CM_LZMA};
  // The library opens the other methods, which no game reads, so those files become stored ones.
  const bool isRaw = entry.isCompressed || status.comp_method == ZIP_CM_STORE;
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(zip, status.index, isRaw ? ZIP_FL_COMPRESSED : 0), zip_fclose);
  if (!file || status.comp_size > zipSize) damaged(entry.name);
  entry.stored.resize(isRaw ? status.comp_size : status.size);
  if (zip_fread(file.get(), entry.stored.data(), entry.stored.size()) != std::ssize(entry.stored)) damaged(entry.name);
  return entry;
}

/// What a file's own header and its line in the directory have in common.
std::string descriptionOf(const PakEntry& entry) {
  constexpr std::array<uint16_t, 5> kStored{10, 0, ZIP_CM_STORE, 0, 0};  // version needed, flags, method, time, date
  constexpr std::array<uint16_t, 5> kCompressed{63, 0, ZIP_CM_LZMA, 0, 0};
  std::string bytes;
  append<std::array<uint16_t, 5>>(bytes, entry.isCompressed ? kCompressed : kStored);
  append<std::array<uint32_t, 3>>(bytes, {entry.checksum, static_cast<uint32_t>(entry.stored.size()), entry.size});
  append<std::array<uint16_t, 2>>(bytes, {static_cast<uint16_t>(entry.name.size()), 0});
  return bytes;
}

}  // namespace

PakEntry PakEntry::of(std::string name, std::string bytes) {
  const auto size = static_cast<uint32_t>(bytes.size());
  const uint32_t checksum = checksumOf(bytes);
  return {std::move(name), std::move(bytes), size, checksum};
}

std::string PakEntry::bytes() const {
  std::string opened;
  try {
    opened = isCompressed ? lzmaDecompressed(ByteReader(stored, std::ssize(kLzmaPrefix)).rest(), size) : stored;
  } catch (const MapError&) {
    damaged(name);
  }
  // Old tools leave the checksum out.
  if (checksum != 0 && checksumOf(opened) != checksum) damaged(name);
  return opened;
}

void PakEntry::compress() {
  // Games cache sounds and shaders wrongly when they are compressed, and can crash on loading the map again.
  const bool mustBeStored = name.ends_with(".wav") || name.ends_with(".mp3") || name.ends_with(".vcs");
  if (isCompressed || stored.empty() || mustBeStored) return;
  stored = std::string(kLzmaPrefix.data(), kLzmaPrefix.size()) + lzmaCompressed(stored);
  isCompressed = true;
}

std::vector<PakEntry> readPakEntries(std::string_view zip) {
  if (zip.empty()) return {};
  zip_source_t* memory = zip_source_buffer_create(zip.data(), zip.size(), 0, nullptr);
  const std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open_from_source(memory, ZIP_RDONLY, nullptr),
                                                               zip_discard);
  if (!archive) {
    zip_source_free(memory);
    throw MapError("damaged-file", "the pakfile is not a zip");
  }
  std::vector<zip_stat_t> files;
  zip_stat_t status{};
  uint64_t total = 0;
  for (zip_uint64_t index = 0; zip_stat_index(archive.get(), index, ZIP_FL_ENC_RAW, &status) == 0; ++index) {
    const bool isFolder = status.size == 0 && std::string_view(status.name).ends_with('/');
    if (!isFolder) files.push_back(status);
    total += std::min<uint64_t>(std::max(status.size, status.comp_size), std::numeric_limits<uint32_t>::max());
  }
  requireAtMost(total, kMostPackedBytes, "bytes of packed files");
  std::vector<PakEntry> entries;
  entries.reserve(files.size());
  for (const zip_stat_t& file : files) entries.push_back(readEntry(archive.get(), file, zip.size()));
  return entries;
}

// libzip cannot write Valve's shape: it flags names, marks the end of LZMA streams, refuses NULs in the comment, and
// writes nothing at all for an empty archive.
std::string writePakEntries(std::span<const PakEntry> entries) {
  constexpr size_t kHeadersSize = 30 + 46;
  size_t size = 22 + kCommentSize;
  for (const PakEntry& entry : entries) {
    if (entry.name.size() > kLongestPackedName) {
      throw MapError("limit", fmt::format("the packed file '{:.80}...' has a name of over {} bytes", entry.name,
                                          kLongestPackedName));
    }
    size += kHeadersSize + 2 * entry.name.size() + entry.stored.size();
  }
  if (entries.size() > kMostEntries || size > kMostBytes) {
    throw MapError("limit", fmt::format("the pakfile would hold {} files in {} MiB; it can hold {} in 2047 MiB",
                                        entries.size(), size >> 20, kMostEntries));
  }
  std::string zip;
  zip.reserve(size);
  std::string directory;
  for (const PakEntry& entry : entries) {
    const std::string description = descriptionOf(entry);
    directory += "PK\1\2";
    append<uint16_t>(directory, 20);                 // made by
    directory.append(description).append(10, '\0');  // no comment, no attributes
    append<uint32_t>(directory, static_cast<uint32_t>(zip.size()));
    directory += entry.name;
    zip.append("PK\3\4").append(description).append(entry.name).append(entry.stored);
  }
  const auto count = static_cast<uint16_t>(entries.size());
  const std::array extent{static_cast<uint32_t>(directory.size()), static_cast<uint32_t>(zip.size())};
  zip.append(directory).append("PK\5\6");
  append<std::array<uint16_t, 4>>(zip, {0, 0, count, count});
  append<std::array<uint32_t, 2>>(zip, extent);
  append<uint16_t>(zip, kCommentSize);
  zip += "XZP1 0";
  zip.resize(size);
  return zip;
}

std::map<std::string, std::string> readPakfile(std::string_view zip) {
  std::map<std::string, std::string> files;
  for (const PakEntry& entry : readPakEntries(zip)) files.emplace(entry.name, entry.bytes());
  return files;
}

std::string writePakfile(const std::map<std::string, std::string>& files) {
  std::vector<PakEntry> entries;
  entries.reserve(files.size());
  for (const auto& [name, bytes] : files) entries.push_back(PakEntry::of(name, bytes));
  return writePakEntries(entries);
}

}  // namespace mapc
