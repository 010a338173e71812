#include "lumps/lzma.h"

#include <lzma.h>

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

#include "support/bytes.h"
#include "support/input_limits.h"

namespace mapc {
namespace {

constexpr uint32_t kPreset = 5;

const uint8_t* bytesOf(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }
uint8_t* bytesOf(std::string& text) { return reinterpret_cast<uint8_t*>(text.data()); }

}  // namespace

std::string lzmaCompressed(std::string_view bytes) {
  lzma_options_lzma options{};
  lzma_lzma_preset(&options, kPreset);
  // Setting up a dictionary takes longer than a small file does, and the game allocates one as large.
  options.dict_size = static_cast<uint32_t>(
      std::clamp<size_t>(std::bit_ceil(bytes.size()), LZMA_DICT_SIZE_MIN, size_t{options.dict_size}));
  const std::array<lzma_filter, 2> filters{{{LZMA_FILTER_LZMA1EXT, &options}, {LZMA_VLI_UNKNOWN, nullptr}}};
  // Noise grows by about 1.4%.
  std::string stream(bytes.size() + bytes.size() / 8 + 256, '\0');
  size_t size = kLzmaSettingsSize;
  if (lzma_properties_encode(filters.data(), bytesOf(stream)) != LZMA_OK ||
      lzma_raw_buffer_encode(filters.data(), nullptr, bytesOf(bytes), bytes.size(), bytesOf(stream), &size,
                             stream.size()) != LZMA_OK) {
    throw std::runtime_error("there is not enough memory to compress the map");
  }
  return stream.substr(0, size);
}

std::string lzmaDecompressed(std::string_view stream, uint32_t size) {
  requireAtMost(size, kMostDecompressedBytes, "bytes to decompress");
  // With the size between them, the settings and the stream make the .lzma format that the library reads.
  ByteReader in(stream);
  std::string input(in.take(kLzmaSettingsSize));
  append<uint64_t>(input, size);
  input += in.rest();

  std::string output(size, '\0');
  lzma_stream state = LZMA_STREAM_INIT;
  state.next_in = bytesOf(input);
  state.avail_in = input.size();
  state.next_out = bytesOf(output);
  state.avail_out = output.size();
  const bool whole = lzma_alone_decoder(&state, kMostDecompressedBytes) == LZMA_OK &&
                     lzma_code(&state, LZMA_FINISH) == LZMA_STREAM_END;
  lzma_end(&state);
  if (!whole) throw MapError("damaged-file", "compressed data is damaged");
  return output;
}

std::string compressedLump(std::string_view bytes) {
  const std::string stream = lzmaCompressed(bytes);
  std::string lump = "LZMA";
  append<uint32_t>(lump, static_cast<uint32_t>(bytes.size()));
  append<uint32_t>(lump, static_cast<uint32_t>(stream.size() - kLzmaSettingsSize));
  return lump + stream;
}

std::string decompressedLump(std::string_view stored) {
  ByteReader in(stored, 4);
  const auto [size, streamSize] = in.read<std::array<uint32_t, 2>>();
  return lzmaDecompressed(in.take(int64_t{kLzmaSettingsSize} + streamSize), size);
}

}  // namespace mapc
