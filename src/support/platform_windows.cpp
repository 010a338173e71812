// The manifest in cmake/windows makes the arguments and the environment UTF-8, as all text in mapc is.

#include "support/platform.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// This one needs that one first.
#include <shellapi.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdio>
#include <cwchar>
#include <random>

namespace mapc {
namespace {

namespace fs = std::filesystem;

using Ticks = std::chrono::duration<int64_t, std::ratio<1, 10'000'000>>;

constexpr size_t kLongestPath = 32768;

Ticks ticksOf(const FILETIME& time) { return Ticks(std::bit_cast<int64_t>(time)); }

std::error_code lastError() { return {static_cast<int>(GetLastError()), std::system_category()}; }

/// The one that Hammer and other older programs write text in.
UINT legacyCodePage() {
  DWORD page = 0;
  GetLocaleInfoW(LOCALE_SYSTEM_DEFAULT, LOCALE_IDEFAULTANSICODEPAGE | LOCALE_RETURN_NUMBER,
                 reinterpret_cast<wchar_t*>(&page), sizeof(page) / sizeof(wchar_t));
  return page;
}

/// Each character is read as UTF-8 if it can be, and else in the legacy code page. None gives more units than it has
/// bytes.
std::wstring widened(std::string_view text) {
  std::wstring wide;
  wide.reserve(text.size());
  const auto take = [&](UINT page, DWORD flags, size_t bytes) {
    wchar_t units[2];
    const int length = static_cast<int>(std::min(bytes, text.size()));
    const int count = MultiByteToWideChar(page, flags, text.data(), length, units, std::min(length, 2));
    wide.append(units, count);
    text.remove_prefix(count > 0 ? length : 0);
    return count > 0;
  };
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    if (first >= 0x80) {
      if (take(CP_UTF8, MB_ERR_INVALID_CHARS, std::countl_one(first))) continue;
      if (const UINT page = legacyCodePage(); take(page, 0, IsDBCSLeadByteEx(page, first) ? 2 : 1)) continue;
    }
    wide += first;
    text.remove_prefix(1);
  }
  return wide;
}

/// Windows calls a handler on a thread of its own, and ends the process once that returns.
struct HeldInterruptions {
  static inline SRWLOCK lock = SRWLOCK_INIT;
  static inline CONDITION_VARIABLE released = CONDITION_VARIABLE_INIT;
  static inline bool isHeld = false;

  static BOOL WINAPI handle(DWORD /*event*/) {
    // The lock is kept, so that nothing new starts before the end.
    AcquireSRWLockExclusive(&lock);
    while (isHeld) SleepConditionVariableSRW(&released, &lock, INFINITE, 0);
    return FALSE;
  }

  static void set(bool holds) {
    [[maybe_unused]] static const BOOL kIsInstalled = SetConsoleCtrlHandler(handle, TRUE);
    AcquireSRWLockExclusive(&lock);
    isHeld = holds;
    ReleaseSRWLockExclusive(&lock);
    WakeAllConditionVariable(&released);
  }
};

/// Windows' C library buffers even errors when they go to a pipe, and an editor would show them out of order.
[[maybe_unused]] const int kUnbufferedErrors = std::setvbuf(stderr, nullptr, _IONBF, 0);

}  // namespace

double cpuSeconds() {
  FILETIME start, end, kernel, user;
  GetProcessTimes(GetCurrentProcess(), &start, &end, &kernel, &user);
  return std::chrono::duration<double>(ticksOf(kernel) + ticksOf(user)).count();
}

void lowerPriority() {
  if (GetPriorityClass(GetCurrentProcess()) != IDLE_PRIORITY_CLASS)
    SetPriorityClass(GetCurrentProcess(), BELOW_NORMAL_PRIORITY_CLASS);
}

void holdInterruptions() { HeldInterruptions::set(true); }

void releaseInterruptions() { HeldInterruptions::set(false); }

std::optional<fs::path> runningExecutable() {
  std::wstring path(kLongestPath, 0);
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestPath));
  return path.empty() ? std::nullopt : std::optional<fs::path>(path);
}

std::optional<fs::path> registeredSteamFolder() {
  std::wstring path(kLongestPath, 0);
  DWORD bytes = kLongestPath * sizeof(wchar_t);
  if (RegGetValueW(HKEY_CURRENT_USER, LR"(Software\Valve\Steam)", L"SteamPath", RRF_RT_REG_SZ, nullptr, path.data(),
                   &bytes) != ERROR_SUCCESS)
    return std::nullopt;
  return fs::path(path.c_str()).make_preferred();
}

std::optional<std::string> startOpener(const fs::path& file) {
  // A program inherits a low priority.
  const DWORD priority = GetPriorityClass(GetCurrentProcess());
  SetPriorityClass(GetCurrentProcess(), NORMAL_PRIORITY_CLASS);
  SHELLEXECUTEINFOW request{};
  request.cbSize = sizeof(request);
  request.fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI;
  request.lpFile = file.c_str();
  request.nShow = SW_SHOWNORMAL;
  const bool isStarted = ShellExecuteExW(&request);
  SetPriorityClass(GetCurrentProcess(), priority);
  return isStarted ? std::nullopt : std::optional<std::string>("Windows could not start a program for it");
}

std::optional<int> terminalColumns() {
  CONSOLE_SCREEN_BUFFER_INFO console;
  if (!GetConsoleScreenBufferInfo(GetStdHandle(STD_OUTPUT_HANDLE), &console)) return std::nullopt;
  return console.srWindow.Right - console.srWindow.Left + 1;
}

std::string forTerminal(std::string_view text) {
  const std::wstring wide = widened(text);
  std::string utf8(3 * wide.size(), 0);
  utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), utf8.data(),
                                  static_cast<int>(utf8.size()), nullptr, nullptr));
  return utf8;
}

// Only an attempt tells, as _waccess does not read a folder's access list.
std::error_code folderWriteError(const fs::path& folder) {
  const fs::path probe = folder / (std::to_string(std::random_device{}()) + ".tmp");
  const HANDLE file = CreateFileW(probe.c_str(), GENERIC_WRITE, 0, nullptr, CREATE_NEW,
                                  FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
  if (file == INVALID_HANDLE_VALUE) return lastError();
  CloseHandle(file);
  return {};
}

// Virus scanners and the search index open each new file for a moment, and no file that is open can be renamed.
std::error_code replaceFile(const fs::path& from, const fs::path& to) {
  constexpr int kAttempts = 20;
  constexpr DWORD kPauseMilliseconds = 50;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING)) return {};
    if (GetLastError() != ERROR_ACCESS_DENIED && GetLastError() != ERROR_SHARING_VIOLATION) return lastError();
    Sleep(kPauseMilliseconds);
  }
  const DWORD attributes = GetFileAttributesW(to.c_str());
  const bool isReadOnly = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_READONLY) != 0;
  return {isReadOnly ? ERROR_FILE_READ_ONLY : ERROR_SHARING_VIOLATION, std::system_category()};
}

// libstdc++ has only whole seconds.
fs::file_time_type writeTimeOf(const fs::path& file) {
  WIN32_FILE_ATTRIBUTE_DATA facts;
  if (!GetFileAttributesExW(file.c_str(), GetFileExInfoStandard, &facts)) return fs::file_time_type::min();
  constexpr std::chrono::sys_days kEpoch = std::chrono::January / 1 / 1601;
  return std::chrono::file_clock::from_sys(kEpoch + ticksOf(facts.ftLastWriteTime));
}

// GCC 12 makes a path of text byte by byte, with std::codecvt<wchar_t, char>::do_in, but gives UTF-8 back; later
// versions throw on a name in a map that is not UTF-8. The linker puts this in that method's place.
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* fromEnd, const char*& fromNext,
    wchar_t* to, wchar_t* toEnd, wchar_t*& toNext) {
  const std::wstring wide = widened({from, fromEnd});
  const bool fits = std::ssize(wide) <= toEnd - to;
  fromNext = fits ? fromEnd : from;
  toNext = fits ? std::ranges::copy(wide, to).out : to;
  return fits ? std::codecvt_base::ok : std::codecvt_base::partial;
}

}  // namespace mapc
