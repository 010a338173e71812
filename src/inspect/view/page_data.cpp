#include "inspect/view/page_data.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <boost/beast/core/detail/base64.hpp>

#include "support/indices.h"

namespace mapc {

/// Made from viewer/ when mapc is built.
extern const char* const kViewerPage;

namespace {

std::string deflated(std::string_view bytes) {
  constexpr int kFastest = 1;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kFastest), &libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

std::string base64Of(std::string_view bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::string text(base64::encoded_size(bytes.size()), '\0');
  base64::encode(text.data(), bytes.data(), bytes.size());
  return text;
}

}  // namespace

void PageData::addPointLists(const std::string& name, std::span<const Winding> lists) {
  std::vector<Vec3f> points;
  std::vector<uint32_t> counts;
  for (const Winding& list : lists) {
    counts.push_back(list.size());
    for (const Vec3& point : list) points.emplace_back(point.cast<float>());
  }
  add(name + ".points", points);
  add(name + ".counts", counts);
}

std::string PageData::toHtml(Runner& runner) && {
  blocks_.emplace_back("manifest", manifest.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  runner.forEach("", countOf(blocks_), [&](int i) { blocks_[i].second = base64Of(deflated(blocks_[i].second)); });
  std::string page = kViewerPage;
  for (const auto& [name, text] : blocks_)
    page += fmt::format("<script type=\"application/octet-stream\" data-block=\"{}\">{}</script>\n", name, text);
  return page;
}

}  // namespace mapc
