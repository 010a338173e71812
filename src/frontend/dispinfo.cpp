#include "frontend/dispinfo.h"

#include <fmt/format.h>

#include <algorithm>

#include "assets/untidy_text.h"
#include "support/text.h"

namespace mapc {
namespace {

/// Hammer keeps what it worked out, whether the designer overrode that, and with what.
int tagOf(double saved) {
  const auto bits = static_cast<unsigned>(std::clamp(saved, 0.0, 65535.0));
  const auto holds = [](unsigned three) { return ((three & 2) != 0 ? three >> 2 : three) & 1; };
  return static_cast<int>(holds(bits) << 1 | holds(bits >> 3) << 2);
}

class DispinfoReader {
 public:
  DispinfoReader(const KeyValue& block, const SourceRef& source, const Diagnostics::Place& place,
                 Diagnostics& diagnostics)
      : block_(block), source_(source), place_(place), diagnostics_(diagnostics) {}

  [[nodiscard]] Sculpting read() const {
    Sculpting sculpting;
    sculpting.power = parseInteger(block_.text("power")).value_or(0);
    if (sculpting.power < kLeastPower || sculpting.power > kGreatestPower)
      fail(block_, "the displacement's power is not 2, 3 or 4");
    if (parseNumbers(block_.text("startposition"), {sculpting.start.data(), 3}) != 3U)
      fail(block_, "the displacement's startposition is not three numbers");
    sculpting.flags = parseInteger(block_.text("flags")).value_or(0) & Displacement::kCollisionFlags;

    const size_t side = sideOfPower(sculpting.power);
    const std::vector<double> normals = rows("normals", side, 3 * side);
    const std::vector<double> distances = rows("distances", side, side);
    const std::vector<double> offsets = rows("offsets", side, 3 * side);
    for (size_t i = 0; i < side * side; ++i)
      sculpting.offsets.emplace_back(distances[i] * Vec3(&normals[3 * i]) + Vec3(&offsets[3 * i]));
    for (const double alpha : rows("alphas", side, side)) sculpting.alphas.push_back(static_cast<float>(alpha));
    for (const double tag : rows("triangle_tags", side - 1, 2 * (side - 1))) sculpting.tags.push_back(tagOf(tag));
    if (block_.block("multiblend") != nullptr) sculpting.multiblends = multiblends(side);
    return sculpting;
  }

 private:
  [[noreturn]] void fail(const KeyValue& at, const std::string& problem) const {
    throw MapError("bad-displacement", problem, {source_.file, at.line, source_.editorId}, place_);
  }

  /// Editors leave out a block or a row that holds only the usual value.
  [[nodiscard]] std::vector<double> rows(std::string_view name, size_t count, size_t length, double usual = 0) const {
    std::vector<double> numbers(count * length, usual);
    const KeyValue* block = block_.block(name);
    if (block == nullptr) return numbers;
    for (const KeyValue& row : block->children) {
      if (row.isBlock || !equalIgnoringCase(row.key.substr(0, 3), "row")) continue;
      const auto index = static_cast<size_t>(parseInteger(row.key.substr(3)).value_or(-1));
      const std::span place = index < count ? std::span(numbers).subspan(index * length, length) : std::span<double>();
      if (parseNumbers(row.value, place) == length) continue;
      mend(row, name, place, usual);
      diagnostics_.warn(
          "bad-displacement",
          fmt::format("the displacement's {} are not {} rows of {} finite numbers; those missing become {}, "
                      "and those too many are dropped",
                      name, count, length, usual),
          {source_.file, block->line, source_.editorId}, place_);
    }
    return numbers;
  }

  /// Takes from a row, word by word, what it has.
  void mend(const KeyValue& row, std::string_view name, std::span<double> numbers, double usual) const {
    std::ranges::fill(numbers, usual);
    std::string_view rest = row.value;
    for (double& number : numbers) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
      const std::string_view word = rest.substr(0, rest.find_first_of(" \t"));
      rest.remove_prefix(word.size());
      if (const std::optional<double> read = parseNumber(word)) {
        number = *read;
      } else if (!word.empty() && !holdsNonFinite(word)) {
        fail(row, fmt::format("the displacement's {} have '{:.40}', where a number with a decimal point belongs", name,
                              word));
      }
    }
  }

  [[nodiscard]] std::vector<Multiblend> multiblends(size_t side) const {
    std::vector<Multiblend> blends(side * side);
    size_t first = 0;
    const auto take = [&](std::string_view name, size_t size, double usual) {
      const std::vector<double> numbers = rows(name, side, size * side, usual);
      for (size_t i = 0; i < numbers.size(); ++i) blends[i / size][first + i % size] = static_cast<float>(numbers[i]);
      first += size;
    };
    take("multiblend", 4, 0);
    take("alphablend", 4, 0);
    for (int colour = 0; colour < 4; ++colour) take(fmt::format("multiblend_color_{}", colour), 3, 1);
    return blends;
  }

  const KeyValue& block_;
  const SourceRef& source_;
  const Diagnostics::Place& place_;
  Diagnostics& diagnostics_;
};

}  // namespace

Sculpting readDispinfo(const KeyValue& block, const SourceRef& source, const Diagnostics::Place& place,
                       Diagnostics& diagnostics) {
  return DispinfoReader(block, source, place, diagnostics).read();
}

}  // namespace mapc
