#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

// The little of MPI that a farm needs. MPI ends the whole job on any failure, so nothing here reports one.
namespace mapc {

void startMpi();
void endMpi();
/// Says why, and ends every rank.
[[noreturn]] void abandonJob(std::string_view why);

int ownRank();
int rankCount();

// Every rank calls these, in the same order. One that waits for the others leaves its core free.

/// Gives every rank the first one's bytes.
void broadcast(std::string& bytes);

/// Every rank's numbers, end to end in the order of the ranks.
std::vector<int64_t> gatherNumbers(std::span<const int64_t> own);
/// The same for bytes, given how many each has.
std::string gatherBytes(std::string_view own, std::span<const int64_t> sizes);

}  // namespace mapc
