// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/source_views.hpp"

#include "support/rounding.hpp"

namespace gstcl {
namespace {

// A texel is the cell after which the component repeats.
ImageViews::Texels texels_of(const Component &component, Size size)
{
    const int channel_bits = component.depth > 8 ? 16 : 8;
    return {component.group_bits / channel_bits, channel_bits, divide_up(size.width, 1 << component.x_shift),
            divide_up(size.height, 1 << component.y_shift)};
}

} // namespace

const char *why_no_views(const ImageViews &views, const Picture &source, const DevicePlanes &planes)
{
    for (const Component &component : source.format.components)
        if (const char *refusal = views.refusal(planes[component.plane], texels_of(component, source.size)))
            return refusal;
    return nullptr;
}

SourceViews view_source(const ImageViews &views, const Picture &source, const DevicePlanes &planes)
{
    const std::vector<Component> &components = source.format.components;
    SourceViews made;
    for (size_t c = 0; c < components.size(); c++) {
        const ImageViews::Texels texels = texels_of(components[c], source.size);
        const bool shares = c > 0 && components[c].plane == components[c - 1].plane &&
                            texels == texels_of(components[c - 1], source.size);
        made.images[c] = shares ? made.images[c - 1] : views.create(planes[components[c].plane], texels);
    }
    return made;
}

} // namespace gstcl
