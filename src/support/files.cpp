#include "support/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "support/diagnostics.h"
#include "support/drafts.h"
#include "support/input_limits.h"
#include "support/text.h"

namespace mapc {

namespace fs = std::filesystem;

bool hasExtension(const fs::path& path, std::initializer_list<std::string_view> extensions) {
  const std::string own = path.extension().string();
  return std::ranges::any_of(extensions, [&](std::string_view extension) { return equalIgnoringCase(own, extension); });
}

std::string readFile(const fs::path& path, uint64_t offset, uint64_t limit) {
  const auto failure = [&](const std::error_code& error) {
    return MapError("cannot-read", "cannot read the file: " + error.message(), {path.string()});
  };
  // Only a plain file has a size. To open a pipe would wait for ever.
  std::error_code error;
  std::ignore = fs::file_size(path, error);
  if (error) throw failure(error);
  // The size is that of the file which is open, as another build may just have replaced it.
  std::ifstream in(path, std::ios::binary | std::ios::ate);
  if (!in) throw failure({errno, std::generic_category()});
  const auto size = static_cast<uint64_t>(in.tellg());
  const uint64_t count = std::min(limit, size - std::min(offset, size));
  const bool isText = hasExtension(path, {".vmf", ".vmm", ".map", ".vmt", ".fgd", ".rad", ".txt"});
  requireAtMost(count, isText ? kMostTextBytes : kMostFileBytes, "bytes to read", {path.string()});
  std::string bytes(count, '\0');
  in.seekg(static_cast<std::streamoff>(offset));
  if (!in.read(bytes.data(), static_cast<std::streamsize>(count))) throw failure({errno, std::generic_category()});
  return bytes;
}

void writeFilesAtomically(std::span<const std::pair<fs::path, std::string_view>> files) {
  Drafts drafts;
  for (const auto& [path, bytes] : files) drafts.add(path, {&bytes, 1});
  drafts.publish();
}

void writeFileAtomically(const fs::path& path, std::span<const std::string_view> parts) {
  Drafts drafts;
  drafts.add(path, parts);
  drafts.publish();
}

void writeFileAtomically(const fs::path& path, std::string_view bytes) {
  writeFileAtomically(path, std::span(&bytes, 1));
}

}  // namespace mapc
