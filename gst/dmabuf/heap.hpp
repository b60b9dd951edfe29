// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "dmabuf/fd.hpp"

#include <memory>
#include <string>
#include <vector>

namespace gstcl {

// A device node that makes dma-bufs. All failures are thrown with the path, the errno and a remedy.
class Heap {
public:
    enum class Kind { DmaHeap, Udmabuf, DrmDumb };

    Heap(Kind kind, std::string path);

    // A name under /dev/dma_heap. Empty stands for a contiguous heap if one opens, else "system".
    static std::shared_ptr<const Heap> dma_heap(const std::string &name);
    static std::shared_ptr<const Heap> udmabuf();
    static std::shared_ptr<const Heap> drm_dumb();
    // Opens the dma-heap of this name. For an empty name it opens the default dma-heap, or udmabuf if there is none.
    static std::shared_ptr<const Heap> preferred(const std::string &name);
    // Opens the system heap, or udmabuf if there is none.
    static std::shared_ptr<const Heap> scattered();

    // The nodes of a kind that exist on this machine.
    static std::vector<std::string> paths(Kind kind);
    // The contiguous heaps among them, the best first.
    static std::vector<std::string> contiguous_paths();

    Fd allocate(size_t size) const;
    Kind kind() const { return kind_; }
    const std::string &path() const { return path_; }
    // Whether it may draw on a small reserved area, as all but the system heaps and udmabuf do on a board.
    bool is_scarce() const;

private:
    Kind kind_;
    std::string path_;
    Fd node_;
};

} // namespace gstcl
