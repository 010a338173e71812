#pragma once

#include <string>
#include <string_view>

#include "world/bit_matrix.h"

// A row of visibility bits as every family stores it: bytes, in which a zero is followed by how many zeros it stands
// for.
namespace mapc {

void compressRow(BitMatrix::ConstRow row, int columns, std::string& bytes);
/// `row` must start as zeros. Throws MapError where the bytes end first.
void decompressRow(std::string_view bytes, int columns, BitMatrix::Row row);

}  // namespace mapc
