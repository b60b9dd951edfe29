// SPDX-License-Identifier: LGPL-2.1-or-later
#include "machine.hpp"

#include "support/error.hpp"
#include "support/owned.hpp"

#include <sys/stat.h>

#include <filesystem>
#include <fstream>

namespace gstcl::doctor {
namespace {

constexpr size_t trial_bytes = 4096;

std::string permissions_of(const std::string &path)
{
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0)
        return "missing";
    return take_string(
        g_strdup_printf("mode %04o, user %u, group %u", status.st_mode & 07777, status.st_uid, status.st_gid));
}

Record heap_record(Heap::Kind kind, const std::string &path)
{
    std::string remedy;
    try {
        Heap(kind, path).allocate(trial_bytes);
    } catch (const Error &error) {
        remedy = error.what();
    }
    return {{"path", path}, {"usable", answer(remedy.empty())}, {"detail", permissions_of(path)}, {"remedy", remedy}};
}

} // namespace

HeapSurvey survey_heaps()
{
    HeapSurvey survey;
    for (const auto &[kind, usual_path] :
         {std::pair(Heap::Kind::DmaHeap, "/dev/dma_heap/system"), std::pair(Heap::Kind::Udmabuf, "/dev/udmabuf"),
          std::pair(Heap::Kind::DrmDumb, "/dev/dri/card0")}) {
        const auto paths = Heap::paths(kind);
        for (const std::string &path : paths.empty() ? std::vector<std::string>{usual_path} : paths)
            survey.records.push_back(heap_record(kind, path));
        try {
            auto heap = kind == Heap::Kind::DmaHeap   ? Heap::dma_heap("")
                        : kind == Heap::Kind::Udmabuf ? Heap::udmabuf()
                                                      : Heap::drm_dumb();
            heap->allocate(trial_bytes);
            survey.defaults.push_back(std::move(heap));
        } catch (const Error &) {
            // The records above say why.
        }
    }
    return survey;
}

std::vector<Record> survey_governors()
{
    std::vector<Record> records;
    std::error_code ignored;
    for (const auto &entry : std::filesystem::directory_iterator("/sys/class/devfreq", ignored)) {
        const std::string name = entry.path().filename();
        if (name.find("gpu") == std::string::npos && name.find("mali") == std::string::npos &&
            name.find("bifrost") == std::string::npos)
            continue;
        const std::string path = entry.path() / "governor";
        std::string governor;
        std::ifstream(path) >> governor;
        records.push_back(
            {{"path", path},
             {"governor", governor},
             {"remedy", governor == "performance"
                            ? ""
                            : concat("Short kernels may not raise the clock. As root: echo performance > ", path)}});
    }
    return records;
}

} // namespace gstcl::doctor
