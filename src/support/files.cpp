#include "support/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "support/diagnostics.h"

namespace mapc {

namespace fs = std::filesystem;

std::string readFile(const fs::path& path, uint64_t offset, uint64_t limit) {
  std::error_code error;
  const uint64_t size = fs::file_size(path, error);
  if (!error) {
    std::string bytes(std::min(limit, size - std::min(offset, size)), '\0');
    std::ifstream in(path, std::ios::binary);
    in.seekg(static_cast<std::streamoff>(offset));
    if (in.read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) return bytes;
    error = {errno, std::generic_category()};
  }
  throw MapError("cannot-read", "cannot read the file: " + error.message(), {path.string()});
}

void writeFileAtomically(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  // Renaming over a link would replace the link, and over a device or pipe would destroy it.
  const fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    throw MapError("cannot-write", "cannot write here: it is not a plain file", {path.string()});
  }
  // A random name keeps two builds of one map from sharing a temporary file.
  fs::path temporary = target;
  temporary += fmt::format(".{:08x}.tmp", std::random_device{}());
  std::ofstream out(temporary, std::ios::binary);
  out.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  out.close();
  if (out) {
    fs::rename(temporary, target, error);
  } else {
    error = {errno != 0 ? errno : EIO, std::generic_category()};
  }
  if (error) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw MapError("cannot-write", "cannot write the file: " + error.message(), {path.string()});
  }
}

}  // namespace mapc
