#pragma once

#include <boost/pfr/core.hpp>
#include <map>
#include <optional>
#include <span>
#include <tuple>

#include "support/bytes.h"
#include "support/digest.h"
#include "world/level.h"

// Plain values to bytes and back, field by field, so that a field that is added later cannot be forgotten. The bytes
// mean something only to the very program that made them.
namespace mapc {

namespace archive {

template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

/// The lists that pointers may point into. Such a pointer is stored as a number, and any other does not compile.
template <class... Pointees>
using Pools = std::tuple<std::span<const Pointees>...>;

template <class Pointer>
auto poolOf(const auto& pools) {
  return std::get<std::span<std::remove_pointer_t<Pointer>>>(pools);
}

/// Every one of its bytes counts, and it points to nothing.
template <class T>
constexpr bool isFlat() {
  if constexpr (requires { typename T::Scalar; }) {
    return true;  // Eigen's types of fixed size
  } else if constexpr (requires {
                         std::tuple_size<T>::value;
                         typename T::value_type;
                       }) {
    return isFlat<typename T::value_type>();
  } else {
    return std::is_floating_point_v<T> || (std::has_unique_object_representations_v<T> && !std::is_pointer_v<T>);
  }
}

void forEachField(auto& value, const auto& visit) {
  using T = std::remove_cvref_t<decltype(value)>;
  const auto visitAll = [&](auto&... fields) { (visit(fields), ...); };
  if constexpr (requires { T::fieldsOf(value); }) {
    std::apply(visitAll, T::fieldsOf(value));
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply(visitAll, value);
  } else {
    boost::pfr::for_each_field(value, visit);
  }
}

}  // namespace archive

template <class... Pointees>
class ArchiveWriter {
 public:
  ArchiveWriter() = default;
  explicit ArchiveWriter(archive::Pools<Pointees...> pools) : pools_(std::move(pools)) {}
  /// For a key: where things were written is listed there instead, since any edit moves the lines below it.
  explicit ArchiveWriter(std::vector<SourceRef>& sources) : sources_(&sources) {}

  template <class... Values>
  ArchiveWriter& operator()(const Values&... values) {
    (put(values), ...);
    return *this;
  }

  [[nodiscard]] std::string take() {
    bytes_.resize(size_);
    return std::move(bytes_);
  }
  [[nodiscard]] Digest digest() const { return digestOf({bytes_.data(), size_}); }

 private:
  /// A key is wanted only for its digest, so once it is this long, its digest so far stands in for it.
  static constexpr size_t kLongestKey = 1 << 15;

  void raw(const void* data, size_t count) {
    if (sources_ != nullptr && size_ + count > kLongestKey) {
      const std::array digests{digest(), digestOf({static_cast<const char*>(data), count})};
      size_ = 0;
      raw(&digests, sizeof(digests));
      return;
    }
    if (size_ + count > bytes_.size()) bytes_.resize(std::max(size_ + count + 256, 3 * size_ / 2));
    if (count > 0) std::memcpy(&bytes_[size_], data, count);
    size_ += count;
  }

  template <class T>
  void put(const T& value) {
    using namespace archive;  // NOLINT(google-build-using-namespace)
    if constexpr (kIs<T, std::optional>) {
      put(value.has_value());
      if (value) put(*value);
    } else if constexpr (std::is_pointer_v<T>) {
      put(value == nullptr ? -1 : static_cast<int32_t>(value - poolOf<T>(pools_).data()));
    } else if constexpr (std::is_same_v<T, std::vector<bool>>) {
      put(std::vector<uint8_t>(value.begin(), value.end()));
    } else if constexpr (std::ranges::sized_range<T> && requires { typename T::traits_type; }) {
      put(value.size());
      raw(value.data(), value.size());
    } else if constexpr (kIs<T, std::vector> || kIs<T, std::map>) {
      put(value.size());
      if constexpr (kIs<T, std::vector> && isFlat<typename T::value_type>()) {
        raw(value.data(), value.size() * sizeof(typename T::value_type));
      } else {
        for (const auto& item : value) put(item);
      }
    } else if constexpr (isFlat<T>()) {
      raw(&value, sizeof(T));
    } else {
      putFields(value);
    }
  }

  void putFields(const auto& value) {
    archive::forEachField(value, [&](const auto& field) { put(field); });
  }
  void putFields(const SourceRef& source) {
    sources_ != nullptr ? sources_->push_back(source)
                        : static_cast<void>((*this)(source.file, source.line, source.editorId));
  }
  void putFields(const Brush& brush) {
    sources_->push_back({brush.file, brush.line, brush.editorId});
    archive::forEachField(brush, [&](const auto& field) {
      if (const void* address = &field; address != &brush.line && address != &brush.file) put(field);
    });
  }

  archive::Pools<Pointees...> pools_;
  std::vector<SourceRef>* sources_ = nullptr;
  std::string bytes_;
  size_t size_ = 0;
};

/// Throws MapError where the bytes end too soon.
template <class T, class... Pointees>
void unarchive(ByteReader& in, T& value, const archive::Pools<Pointees...>& pools = {}) {
  using namespace archive;  // NOLINT(google-build-using-namespace)
  const auto count = [&] {
    const auto items = in.read<size_t>();
    ByteReader(in).take(static_cast<int64_t>(items));  // each takes at least a byte
    return items;
  };
  const auto raw = [&](void* data, size_t size) {
    if (size > 0) std::memcpy(data, in.take(static_cast<int64_t>(size)).data(), size);
  };
  if constexpr (kIs<T, std::optional>) {
    value.reset();
    if (in.read<uint8_t>() != 0) unarchive(in, value.emplace(), pools);
  } else if constexpr (std::is_pointer_v<T>) {
    const auto number = in.read<int32_t>();
    value = number < 0 ? nullptr : &poolOf<T>(pools)[number];
  } else if constexpr (std::is_same_v<T, std::vector<bool>>) {
    const std::string_view bytes = in.take(static_cast<int64_t>(count()));
    value.assign(bytes.begin(), bytes.end());
  } else if constexpr (std::is_same_v<T, std::string>) {
    value = in.take(static_cast<int64_t>(count()));
  } else if constexpr (kIs<T, std::vector>) {
    value.resize(count());
    if constexpr (isFlat<typename T::value_type>()) {
      raw(value.data(), value.size() * sizeof(typename T::value_type));
    } else {
      for (auto& item : value) unarchive(in, item, pools);
    }
  } else if constexpr (kIs<T, std::map>) {
    value.clear();
    for (size_t left = count(); left > 0; --left) {
      typename T::key_type key{};
      unarchive(in, key);
      unarchive(in, value[key], pools);
    }
  } else if constexpr (isFlat<T>()) {
    raw(&value, sizeof(T));
  } else {
    forEachField(value, [&](auto& field) { unarchive(in, field, pools); });
  }
}

}  // namespace mapc
