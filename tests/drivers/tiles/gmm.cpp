// SPDX-License-Identifier: LGPL-2.1-or-later
#include "drivers/tiles/gmm.hpp"

#include <GmmLib.h>

#include <stdexcept>

namespace tiles {
namespace {

GMM_CLIENT_CONTEXT *open_gpu(PRODUCT_FAMILY product, GFXCORE_FAMILY core, bool has_y_tiles)
{
    SKU_FEATURE_TABLE features = {};
    features.FtrTileY = has_y_tiles;
    WA_TABLE workarounds = {};
    GT_SYSTEM_INFO system = {};
    GMM_INIT_IN_ARGS request = {};
    request.Platform.eProductFamily = product;
    request.Platform.eRenderCoreFamily = core;
    request.pSkuTable = &features;
    request.pWaTable = &workarounds;
    request.pGtSysInfo = &system;
    // The library tells GPUs apart by this number.
    request.FileDescriptor = has_y_tiles ? 1 : 2;
    request.ClientType = GMM_EXCITE_VISTA;
    GMM_INIT_OUT_ARGS opened = {};
    if (InitializeGmm(&request, &opened) != GMM_SUCCESS)
        throw std::runtime_error("gmmlib does not start");
    return opened.pGmmClientContext;
}

GMM_CLIENT_CONTEXT *gpu_with(Tiles tiles)
{
    static GMM_CLIENT_CONTEXT *const tiger_lake = open_gpu(IGFX_TIGERLAKE_LP, IGFX_GEN12_CORE, true);
    static GMM_CLIENT_CONTEXT *const arc = open_gpu(IGFX_DG2, IGFX_XE_HPG_CORE, false);
    return tiles == Tiles::tile4 ? arc : tiger_lake;
}

} // namespace

struct TiledPlane::Resource {
    Resource(Tiles tiles, int row_bytes, int rows) : gpu(gpu_with(tiles))
    {
        GMM_RESCREATE_PARAMS params = {};
        params.Type = RESOURCE_2D;
        params.Format = GMM_FORMAT_R8_UINT;
        params.BaseWidth64 = row_bytes;
        params.BaseHeight = rows;
        params.Depth = 1;
        params.ArraySize = 1;
        params.NoGfxMemory = 1;
        params.Flags.Gpu.Texture = 1;
        params.Flags.Info.TiledX = tiles == Tiles::x;
        params.Flags.Info.TiledY = tiles == Tiles::y;
        params.Flags.Info.Tile4 = tiles == Tiles::tile4;
        info = gpu->CreateResInfoObject(&params);
        if (!info)
            throw std::runtime_error("gmmlib refuses the plane");
    }
    Resource(const Resource &) = delete;
    Resource &operator=(const Resource &) = delete;
    ~Resource() { gpu->DestroyResInfoObject(info); }

    void copy(const uint8_t *tiled, const uint8_t *linear, int stride, bool to_tiles) const
    {
        GMM_RES_COPY_BLT blit = {};
        blit.Gpu.pData = const_cast<uint8_t *>(tiled);
        blit.Sys.pData = const_cast<uint8_t *>(linear);
        blit.Sys.RowPitch = stride;
        blit.Sys.BufferSize = stride * info->GetBaseHeight();
        blit.Blt.Width = info->GetBaseWidth();
        blit.Blt.Height = info->GetBaseHeight();
        blit.Blt.Upload = to_tiles;
        if (!info->CpuBlt(&blit))
            throw std::runtime_error("gmmlib cannot copy the plane");
    }

    GMM_CLIENT_CONTEXT *gpu;
    GMM_RESOURCE_INFO *info = nullptr;
};

TiledPlane::TiledPlane(Tiles tiles, int row_bytes, int rows)
    : resource_(std::make_shared<Resource>(tiles, row_bytes, rows))
{
}

int TiledPlane::pitch() const
{
    return static_cast<int>(resource_->info->GetRenderPitch());
}

size_t TiledPlane::bytes() const
{
    return resource_->info->GetSizeMainSurface();
}

void TiledPlane::tile(const uint8_t *linear, int stride, uint8_t *tiled) const
{
    resource_->copy(tiled, linear, stride, true);
}

void TiledPlane::untile(const uint8_t *tiled, uint8_t *linear, int stride) const
{
    resource_->copy(tiled, linear, stride, false);
}

} // namespace tiles
