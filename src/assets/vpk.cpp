#include "assets/vpk.h"

#include <fmt/format.h>

#include "support/bytes.h"
#include "support/files.h"
#include "support/input_limits.h"
#include "support/links.h"
#include "support/text.h"

namespace mapc {
namespace {

constexpr uint32_t kSignature = 0x55AA1234;
constexpr uint16_t kInDirectoryFile = 0x7FFF;

}  // namespace

Vpk::Vpk(std::filesystem::path directoryFile) : file_(std::move(directoryFile)) {
  const std::string header = readFile(file_, 0, 12);
  const auto [signature, version, directorySize] = ByteReader(header).read<std::array<uint32_t, 3>>();
  if (signature != kSignature || version < 1 || version > 2) throw MapError("damaged-file", "not a VPK 1 or 2");
  const uint64_t headerSize = version == 1 ? 12 : 28;
  directory_ = readFile(file_, headerSize, directorySize);
  dataStart_ = headerSize + directorySize;

  // Files are grouped by extension, then folder. An empty name ends a group, and a space stands for no name.
  ByteReader in(directory_);
  for (auto extension = in.readText(); !extension.empty(); extension = in.readText()) {
    for (auto folder = in.readText(); !folder.empty(); folder = in.readText()) {
      const std::string prefix = folder == " " ? "" : contentPath(std::string(folder) + '/');
      const std::string suffix = extension == " " ? "" : '.' + lowerCase(extension);
      for (auto name = in.readText(); !name.empty(); name = in.readText()) {
        requireAtMost(prefix.size() + name.size() + suffix.size(), kLongestName, "bytes in a name");
        Entry entry{};
        in.read<uint32_t>();  // checksum
        entry.preloadSize = in.read<uint16_t>();
        entry.archive = in.read<uint16_t>();
        entry.offset = in.read<uint32_t>();
        entry.size = in.read<uint32_t>();
        in.read<uint16_t>();  // terminator
        entry.preloadOffset = static_cast<uint32_t>(in.take(entry.preloadSize).data() - directory_.data());
        entries_.emplace(fmt::format("{}{}{}", prefix, name == " " ? "" : lowerCase(name), suffix), entry);
      }
    }
  }
}

std::optional<std::string> Vpk::read(const std::string& path, uint64_t limit) const {
  const auto found = entries_.find(path);
  if (found == entries_.end()) return std::nullopt;
  const Entry& entry = found->second;
  std::string bytes = directory_.substr(entry.preloadOffset, std::min<uint64_t>(entry.preloadSize, limit));
  const uint64_t rest = std::min<uint64_t>(entry.size, limit - bytes.size());
  if (rest == 0) return bytes;
  const bool isApart = entry.archive != kInDirectoryFile;
  const std::string name = file_.filename().string();
  const std::string part =
      fmt::format("{}_{:03}{}", name.substr(0, name.rfind('_')), entry.archive, file_.extension().string());
  const std::filesystem::path archive = isApart ? file_.parent_path() / part : file_;
  if (isApart && isDisguisedLink(archive))
    throw MapError("cannot-read", "the package is a link to another kind of file", {archive.string()});
  const std::string data = readFile(archive, (isApart ? 0 : dataStart_) + entry.offset, rest);
  if (data.size() < rest)
    throw MapError("damaged-file", fmt::format("the package ends before '{}' does", path), {archive.string()});
  return bytes + data;
}

std::vector<std::string> Vpk::pathsUnder(std::string_view prefix) const {
  std::vector<std::string> paths;
  for (const auto& [path, entry] : entries_) {
    if (path.starts_with(prefix)) paths.push_back(path);
  }
  return paths;
}

}  // namespace mapc
