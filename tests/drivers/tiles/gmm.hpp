// SPDX-License-Identifier: LGPL-2.1-or-later
// Intel's tile layouts as Intel's own library, gmmlib, makes them. It needs no GPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace tiles {

// The values are DRM's modifiers.
enum class Tiles : uint64_t { x = 0x0100000000000001, y = 0x0100000000000002, tile4 = 0x0100000000000009 };

class TiledPlane {
public:
    TiledPlane(Tiles tiles, int row_bytes, int rows);

    int pitch() const;
    size_t bytes() const;
    void tile(const uint8_t *linear, int stride, uint8_t *tiled) const;
    void untile(const uint8_t *tiled, uint8_t *linear, int stride) const;

private:
    struct Resource;
    std::shared_ptr<Resource> resource_;
};

} // namespace tiles
