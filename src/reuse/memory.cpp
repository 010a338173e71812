#include "reuse/memory.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include "support/files.h"
#include "world/archive.h"

namespace mapc {

/// Changes with any source file. The build makes it.
extern const char* const kSourceDigest;

std::string programSignature() {
  // AMD's and Intel's approximate reciprocals, which rays are traced with, differ.
#if HWY_ARCH_X86
  const bool isAmd = __builtin_cpu_is("amd");
#else
  const bool isAmd = false;
#endif
  return fmt::format("mapc memory {} {:x} {}\n", kSourceDigest, hwy::SupportedTargets(), isAmd);
}

namespace {

struct Notes {
  struct Said {
    Diagnostic diagnostic;
    int source;  ///< In the key's, or -1.
  };

  std::vector<SearchPaths::Reading> readings;
  std::vector<Said> said;
};

bool isAsItWas(const SearchPaths::Reading& reading, SearchPaths& content) {
  const std::optional<std::string> bytes = content.read(reading.name, reading.limit);
  return reading.found == (bytes ? std::optional(digestOf(*bytes)) : std::nullopt);
}

}  // namespace

Memory::Memory(std::filesystem::path file, bool recalls) : file_(std::move(file)) {
  try {
    if (recalls && std::filesystem::exists(file_)) load();
  } catch (const MapError&) {
    entries_.clear();
  }
}

void Memory::load() {
  const std::string& bytes = buffers_.emplace_back(readFile(file_));
  if (!bytes.starts_with(programSignature())) return;
  for (ByteReader in(bytes, countOf(programSignature())); !in.rest().empty();) {
    std::string stage;
    unarchive(in, stage);
    const auto [key, ofNotes, ofResult] = in.read<std::array<Digest, 3>>();
    const std::string_view notes = in.take(in.read<int64_t>());
    entries_[stage] = {key, ofNotes, ofResult, notes, in.take(in.read<int64_t>())};
  }
}

std::optional<Digest> Memory::recall(const std::string& stage, const StageKey& key, SearchPaths& content,
                                     Diagnostics& diagnostics, const std::function<bool(std::string_view)>& take) {
  const auto found = entries_.find(stage);
  if (found == entries_.end() || found->second.key != key.digest) return std::nullopt;
  const Entry& entry = found->second;
  if (digestOf(entry.notes) != entry.ofNotes || digestOf(entry.result) != entry.ofResult) return std::nullopt;
  Notes notes;
  try {
    ByteReader in(entry.notes);
    unarchive(in, notes);
    const auto isUnchanged = [&](const SearchPaths::Reading& reading) { return isAsItWas(reading, content); };
    if (!std::ranges::all_of(notes.readings, isUnchanged) || !take(entry.result)) return std::nullopt;
  } catch (const MapError&) {
    return std::nullopt;  // The stage will meet the file that cannot be read, and say so.
  }
  for (auto& [diagnostic, source] : notes.said) {
    if (source >= 0 && source < countOf(key.sources)) diagnostic.source = key.sources[source];
    diagnostics.add(std::move(diagnostic));
  }
  return entry.ofResult;
}

Digest Memory::record(const std::string& stage, const StageKey& key, SearchPaths& content, Diagnostics& diagnostics,
                      const std::function<std::string()>& run) {
  Notes notes;
  const size_t saidBefore = diagnostics.all().size();
  const auto stopNoting = [](SearchPaths* paths) { paths->noteReadingsIn(nullptr); };
  const std::unique_ptr<SearchPaths, decltype(stopNoting)> noting(&content);
  if (isOn()) content.noteReadingsIn(&notes.readings);
  std::string result = run();
  if (!isOn() || result.empty() || diagnostics.hasErrors()) return {};

  const auto asked = [](const SearchPaths::Reading& reading) { return std::tie(reading.name, reading.limit); };
  std::ranges::stable_sort(notes.readings, {}, asked);
  const auto repeats = std::ranges::unique(notes.readings, {}, asked);
  notes.readings.erase(repeats.begin(), repeats.end());
  for (const Diagnostic& diagnostic : std::span(diagnostics.all()).subspan(saidBefore)) {
    const auto same = std::ranges::find_if(key.sources, [&](const SourceRef& source) {
      return source.line == diagnostic.source.line && source.editorId == diagnostic.source.editorId &&
             source.file == diagnostic.source.file;
    });
    notes.said.push_back({diagnostic, same == key.sources.end() ? -1 : static_cast<int>(same - key.sources.begin())});
  }
  const std::string& noted = buffers_.emplace_back(ArchiveWriter()(notes).take());
  const std::string& kept = buffers_.emplace_back(std::move(result));
  hasNews_ = true;
  return (entries_[stage] = {key.digest, digestOf(noted), digestOf(kept), noted, kept}).ofResult;
}

bool Memory::save(Diagnostics& diagnostics) {
  if (!std::exchange(hasNews_, false)) return false;
  std::list<std::string> heads{programSignature()};
  std::vector<std::string_view> parts{heads.front()};
  for (const auto& [stage, entry] : entries_) {
    ArchiveWriter head;
    head(stage, entry.key, entry.ofNotes, entry.ofResult, entry.notes, entry.result.size());
    parts.insert(parts.end(), {heads.emplace_back(head.take()), entry.result});
  }
  try {
    writeFileAtomically(file_, parts);
    std::error_code absent;
    for (const std::filesystem::path& checkpoint : std::exchange(superseded_, {}))
      std::filesystem::remove(checkpoint, absent);
  } catch (const MapError& error) {
    diagnostics.warn("cannot-remember", fmt::format("the next build will start afresh: {}", error.what()),
                     {file_.string()});
  }
  return true;
}

}  // namespace mapc
