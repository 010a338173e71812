#pragma once

#include <map>
#include <string>
#include <string_view>

#include "support/diagnostics.h"

namespace mapc {

/// Counts things of the same name, so that each kind gets one warning that points at the first.
class Omissions {
 public:
  void add(const std::string& what, const SourceRef& source);
  /// Gives the warning "`why`: 3 x what" for each.
  void warnOfEach(const char* code, std::string_view why, Diagnostics& diagnostics) const;
  /// Gives one warning, "`why` (2): this, that".
  void warnOfAll(const char* code, std::string_view why, Diagnostics& diagnostics) const;

 private:
  struct Tally {
    int count;
    SourceRef first;
  };
  std::map<std::string, Tally> tallies_;
};

}  // namespace mapc
