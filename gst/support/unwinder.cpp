// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/unwinder.hpp"

#include "support/log.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string_view>
#include <vector>

namespace gstcl {
namespace {

#ifdef GSTCL_NO_UNWINDER_REPAIR
constexpr bool repairs_unwinder = false;
#else
constexpr bool repairs_unwinder = true;
#endif

constexpr const char *libstdcxx = "libstdc++.so.6";
// The unwinder's function that compiled code calls after it has run a frame's destructors.
constexpr const char *resume_function = "_Unwind_Resume";

struct CloseLibrary {
    void operator()(void *library) const { dlclose(library); }
};
using Library = std::unique_ptr<void, CloseLibrary>;

// Returns null unless the process has already loaded the library.
Library loaded_library(const char *name)
{
    return Library(dlopen(name, RTLD_LAZY | RTLD_NOLOAD));
}

Library library_at(const void *address)
{
    Dl_info found = {};
    return dladdr(address, &found) != 0 ? loaded_library(found.dli_fname) : nullptr;
}

// The place where the dynamic linker keeps the address of a function that a library calls.
struct ImportSlot {
    const char *name;
    void **address;
};

// What a loaded library takes from others, as its dynamic section lists it.
class Imports {
public:
    explicit Imports(void *library)
    {
        dlinfo(library, RTLD_DI_LINKMAP, &map_);
        const auto *names = table<char>(DT_STRTAB);
        for (const ElfW(Dyn) *entry = map_->l_ld; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == DT_NEEDED)
                needed_.emplace_back(names + entry->d_un.d_val);
    }

    const char *path() const { return map_->l_name; }
    const std::vector<std::string_view> &needed_libraries() const { return needed_; }

    std::vector<ImportSlot> unwinder_slots() const
    {
        std::vector<ImportSlot> slots;
        collect<ElfW(Rela)>(DT_RELA, DT_RELASZ, slots);
        collect<ElfW(Rel)>(DT_REL, DT_RELSZ, slots);
        if (value_of(DT_PLTREL) == DT_RELA)
            collect<ElfW(Rela)>(DT_JMPREL, DT_PLTRELSZ, slots);
        else
            collect<ElfW(Rel)>(DT_JMPREL, DT_PLTRELSZ, slots);
        return slots;
    }

private:
    uintptr_t value_of(int tag) const
    {
        for (const ElfW(Dyn) *entry = map_->l_ld; entry->d_tag != DT_NULL; entry++)
            if (entry->d_tag == tag)
                return entry->d_un.d_val;
        return 0;
    }

    // glibc turns the dynamic section's offsets into addresses on most machines; musl does not.
    template <typename Entry>
    const Entry *table(int tag) const
    {
        const uintptr_t value = value_of(tag);
        return reinterpret_cast<const Entry *>(value < map_->l_addr ? map_->l_addr + value : value);
    }

    template <typename Relocation>
    void collect(int table_tag, int size_tag, std::vector<ImportSlot> &slots) const
    {
        const auto *symbols = table<ElfW(Sym)>(DT_SYMTAB);
        const auto *names = table<char>(DT_STRTAB);
        for (const Relocation &relocation :
             std::span(table<Relocation>(table_tag), value_of(size_tag) / sizeof(Relocation))) {
            const auto &symbol = symbols[sizeof(void *) == 8 ? ELF64_R_SYM(uint64_t{relocation.r_info})
                                                             : ELF32_R_SYM(relocation.r_info)];
            if (g_str_has_prefix(names + symbol.st_name, "_Unwind_"))
                slots.push_back(
                    {names + symbol.st_name, reinterpret_cast<void **>(map_->l_addr + relocation.r_offset)});
        }
    }

    link_map *map_ = nullptr;
    std::vector<std::string_view> needed_;
};

uintptr_t page_of(uintptr_t address)
{
    return address - address % sysconf(_SC_PAGESIZE);
}

// The dynamic linker protects the whole pages of a library's RELRO segment once it has filled them.
bool is_protected(void **slot)
{
    const auto covers = [](dl_phdr_info *library, size_t, void *address) -> int {
        const uintptr_t page = page_of(reinterpret_cast<uintptr_t>(address));
        return std::any_of(library->dlpi_phdr, library->dlpi_phdr + library->dlpi_phnum, [&](const auto &segment) {
            const uintptr_t start = library->dlpi_addr + segment.p_vaddr;
            return segment.p_type == PT_GNU_RELRO && page >= page_of(start) && page < page_of(start + segment.p_memsz);
        });
    };
    return dl_iterate_phdr(covers, slot) != 0;
}

bool write_slot(void **slot, void *function)
{
    // Another thread could protect the page again before this one has written. The lock is never held across a call of
    // the dynamic linker, whose own lock a library's constructor may hold when it comes here.
    static std::mutex mutex;
    void *page = reinterpret_cast<void *>(page_of(reinterpret_cast<uintptr_t>(slot)));
    const bool was_protected = is_protected(slot);
    const std::lock_guard lock(mutex);
    if (was_protected && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0)
        return false;
    *slot = function;
    if (was_protected)
        mprotect(page, 1, PROT_READ);
    return true;
}

// Returns null if libstdc++ is not loaded, or if it is bound lazily and has not called an unwinder yet. In both cases
// it will get the same unwinder as a library that is loaded now. A lazy slot leads into its own library until its first
// call, and one exception calls only some of them, so any slot that leads elsewhere decides.
Library unwinder_of_libstdcxx()
{
    const Library runtime = repairs_unwinder ? loaded_library(libstdcxx) : nullptr;
    if (!runtime)
        return nullptr;
    for (const ImportSlot &slot : Imports(runtime.get()).unwinder_slots())
        if (Library unwinder = library_at(*slot.address); unwinder && unwinder != runtime)
            return unwinder;
    return nullptr;
}

void bind_slots(const Imports &imports, void *unwinder)
{
    for (const auto &[name, address] : imports.unwinder_slots()) {
        void *function = dlsym(unwinder, name);
        if (!function || *address == function)
            continue;
        if (write_slot(address, function))
            GST_INFO("bound %s in %s to libstdc++'s unwinder", name, imports.path());
        else
            g_warning("An exception in %s will abort this process, which has two unwinders. Start it with "
                      "LD_PRELOAD=libgcc_s.so.1.",
                      imports.path());
    }
}

void bind_with_dependencies(void *library, void *unwinder, std::set<void *> &visited)
{
    if (!visited.insert(library).second)
        return;
    const Imports imports(library);
    const std::vector<std::string_view> &needed = imports.needed_libraries();
    if (std::find(needed.begin(), needed.end(), libstdcxx) != needed.end())
        bind_slots(imports, unwinder);
    for (const std::string_view name : needed)
        if (const Library dependency = loaded_library(name.data()))
            bind_with_dependencies(dependency.get(), unwinder, visited);
}

} // namespace

bool unwinders_differ()
{
    const Library unwinder = unwinder_of_libstdcxx();
    return unwinder && dlsym(unwinder.get(), resume_function) != dlsym(RTLD_DEFAULT, resume_function);
}

void bind_to_unwinder_of_libstdcxx(void *library)
{
    const Library unwinder = unwinder_of_libstdcxx();
    if (!unwinder)
        return;
    // If they were loaded lazily, libstdc++ and the unwinder itself would get the other one at a slot's first call.
    bind_slots(Imports(loaded_library(libstdcxx).get()), unwinder.get());
    bind_slots(Imports(unwinder.get()), unwinder.get());
    std::set<void *> visited;
    bind_with_dependencies(library, unwinder.get(), visited);
}

void make_own_exceptions_safe()
{
    if (!unwinders_differ())
        return;
    if (const Library own = library_at(reinterpret_cast<void *>(&write_slot)))
        bind_to_unwinder_of_libstdcxx(own.get());
}

} // namespace gstcl
