// mimalloc's own operator new aborts when memory runs out. These throw, so that a build ends with a message.

#include <mimalloc.h>

#include <new>

#ifdef _WIN32
#include <windows.h>
#endif

namespace {

struct OutOfMemory : std::bad_alloc {
  [[nodiscard]] const char* what() const noexcept override { return "there is not enough memory"; }
};

void* required(void* memory) {
  if (memory == nullptr) throw OutOfMemory();
  return memory;
}

#ifdef _WIN32
/// mi_malloc finds the thread's heap in a thread_local, which MinGW emulates with a lock.
void* allocate(size_t size) {
  static const DWORD kSlot = TlsAlloc();
  auto* heap = static_cast<mi_heap_t*>(TlsGetValue(kSlot));
  if (heap == nullptr) TlsSetValue(kSlot, heap = mi_heap_get_default());
  return mi_heap_malloc(heap, size);
}
#else
void* allocate(size_t size) { return mi_malloc(size); }
#endif

}  // namespace

void* operator new(size_t size) { return required(allocate(size)); }
void* operator new[](size_t size) { return operator new(size); }
void* operator new(size_t size, std::align_val_t alignment) {
  return required(mi_malloc_aligned(size, static_cast<size_t>(alignment)));
}
void* operator new[](size_t size, std::align_val_t alignment) { return operator new(size, alignment); }

// On Windows mimalloc does not take the place of free.
void operator delete(void* memory) noexcept { mi_free(memory); }
void operator delete[](void* memory) noexcept { mi_free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { mi_free(memory); }
void operator delete[](void* memory, size_t /*size*/) noexcept { mi_free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { mi_free(memory); }
void operator delete[](void* memory, std::align_val_t /*alignment*/) noexcept { mi_free(memory); }
