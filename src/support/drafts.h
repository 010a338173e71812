#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace mapc {

/// New files that wait beside those that they will replace. Unless they are published, they go when this does.
/// The methods throw MapError.
class Drafts {
 public:
  /// While any lives, Ctrl-C and the other requests to end wait.
  Drafts();
  Drafts(const Drafts&) = delete;
  Drafts& operator=(const Drafts&) = delete;
  ~Drafts();

  void add(const std::filesystem::path& path, std::span<const std::string_view> parts);
  /// Renames them in order. Where one cannot be, those before it are as they were.
  void publish() const;

 private:
  struct Draft {
    std::filesystem::path path;
    std::filesystem::path target;  ///< Where the path leads, if it is a link.
    std::filesystem::path fresh;
    std::filesystem::path former;  ///< Holds the old file until the last draft is in place.
  };

  std::vector<Draft> drafts_;
};

/// For before the work whose result goes there: throws MapError where the file could not be written. Also removes the
/// drafts of it, and of those that differ only in their extension, that a killed process left.
void prepareToWrite(const std::filesystem::path& path);

}  // namespace mapc
