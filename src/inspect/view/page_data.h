#pragma once

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "geometry/winding.h"
#include "support/runner.h"

namespace mapc {

/// The named blocks of bytes that a page carries. viewer/src/data.js reads them.
class PageData {
 public:
  /// Becomes a block too, so no text from a map is ever part of the page's markup.
  nlohmann::json manifest;

  template <class T>
  void add(std::string name, const std::vector<T>& items) {
    blocks_.emplace_back(std::move(name),
                         std::string(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)));
  }

  template <size_t N>
  void addTable(const std::string& name, const std::array<const char*, N>& columns,
                const std::vector<std::array<double, N>>& rows) {
    manifest["tables"][name] = columns;
    add(name, rows);
  }

  /// Polygons or paths.
  void addPointLists(const std::string& name, std::span<const Winding> lists);

  /// The viewer with all the blocks.
  std::string toHtml(Runner& runner) &&;

 private:
  std::vector<std::pair<std::string, std::string>> blocks_;
};

/// A row of a table, from numbers of any type.
template <class... Numbers>
std::array<double, sizeof...(Numbers)> rowOf(Numbers... numbers) {
  return {static_cast<double>(numbers)...};
}

}  // namespace mapc
