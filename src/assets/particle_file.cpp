#include "assets/particle_file.h"

#include <array>
#include <vector>

#include "support/bytes.h"
#include "support/input_limits.h"
#include "support/text.h"

namespace mapc {
namespace {

constexpr std::string_view kSignature = "<!-- dmx encoding binary ";
constexpr int kGuidSize = 16;

// An attribute's type is one of these, or that plus kTypeCount for an array.
constexpr int kElement = 1;
constexpr int kText = 5;
constexpr int kBlob = 6;
constexpr int kTimeOrGuid = 7;
constexpr int kTypeCount = 14;
constexpr std::array<int, kTypeCount + 1> kSizeOfType{0, 4, 4, 4, 1, 0, 0, 4, 4, 8, 12, 16, 12, 16, 64};
/// Stands for an element of another file, whose id follows as text.
constexpr int kForeignElement = -2;

[[noreturn]] void damaged(const char* problem) { throw MapError("damaged-file", problem); }

/// A table of texts, each element's type and name, then each element's attributes. Later versions keep more of the
/// texts in the table.
class DmxReader {
 public:
  explicit DmxReader(std::string_view bytes) : in_(bytes) {
    const std::string_view header = bytes.starts_with(kSignature) ? in_.readText().substr(kSignature.size()) : "";
    version_ = parseInteger(header.substr(0, header.find(' '))).value_or(0);
    if (version_ < 1 || version_ > 5) damaged("it is not binary DMX of version 1 to 5");
    if (version_ == 1) return;
    for (int count = version_ >= 4 ? in_.read<int32_t>() : in_.read<uint16_t>(); count > 0; --count)
      texts_.push_back(in_.readText());
  }

  ParticleFile read() && {
    const auto elements = in_.read<int32_t>();
    for (int element = 0; element < elements; ++element) {
      const std::string_view type = readText(2);
      const std::string_view name = readText(4);
      in_.take(kGuidSize);
      if (type == "DmeParticleSystemDefinition") file_.effects.insert(lowerCase(name));
    }
    for (int element = 0; element < elements; ++element) {
      for (auto count = in_.read<int32_t>(); count > 0; --count) readAttribute();
    }
    return std::move(file_);
  }

 private:
  std::string_view readText(int firstVersionInTable) {
    if (version_ < firstVersionInTable) return in_.readText();
    const size_t index = version_ >= 5 ? in_.read<uint32_t>() : in_.read<uint16_t>();
    if (index >= texts_.size()) damaged("it names a text that it does not hold");
    // It may be named any number of times.
    return texts_[index].substr(0, kLongestName);
  }

  void readAttribute() {
    const std::string_view key = readText(2);
    const int type = in_.read<uint8_t>();
    if (type < 1 || type > 2 * kTypeCount) damaged("an attribute is of no known type");
    if (type == kText) {
      take(key, readText(4));
    } else if (type <= kTypeCount) {
      skip(type);
    } else {
      for (auto count = in_.read<int32_t>(); count > 0; --count) skip(type - kTypeCount);
    }
  }

  void skip(int type) {
    if (type == kElement) {
      if (in_.read<int32_t>() == kForeignElement) in_.readText();
    } else if (type == kText) {
      in_.readText();
    } else if (type == kBlob) {
      in_.take(in_.read<int32_t>());
    } else {
      in_.take(type == kTimeOrGuid && version_ < 3 ? kGuidSize : kSizeOfType[type]);
    }
  }

  void take(std::string_view key, std::string_view value) {
    std::string path = contentPath(value);
    if (path.ends_with(".mdl")) {
      file_.models.insert(std::move(path));
    } else if (key == "material" && !path.empty()) {
      file_.materials.insert(std::move(path));
    }
  }

  ByteReader in_;
  int version_ = 0;
  std::vector<std::string_view> texts_;
  ParticleFile file_;
};

}  // namespace

ParticleFile readParticleFile(std::string_view bytes) { return DmxReader(bytes).read(); }

}  // namespace mapc
