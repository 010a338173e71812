#pragma once

#include <string_view>

#include "support/diagnostics.h"

// What editors, locales and people do to text, for all the parsers alike.
namespace mapc {

/// Lines end in LF, CR LF or CR. Of CR LF only the LF counts.
inline bool startsWithLineEnd(std::string_view text) {
  return text.starts_with('\n') || (text.starts_with('\r') && !text.starts_with("\r\n"));
}

/// Whether a text has NaN or infinity in any C library's spelling, as an editor writes where its arithmetic failed.
bool holdsNonFinite(std::string_view text);

/// Whether a text would be nothing but numbers if its commas were points.
bool hasDecimalComma(std::string_view text);

/// The one rule for a comma among numbers. "1,500" has three readings and games take a fourth, so none is chosen.
/// It is an error, unless `consequence` says how the build goes on.
Diagnostic commaInNumbers(std::string_view owner, std::string_view key, std::string_view value, SourceRef source,
                          Diagnostics::Place place = {}, std::string_view consequence = {});

}  // namespace mapc
