// SPDX-License-Identifier: LGPL-2.1-or-later
// Geometry in input pixels holds for the size at which it was measured. This is what becomes of it at another size.
#pragma once

#include "caps/framing.hpp"

#include <mutex>

namespace gstcl {

// Remembers the input size that one value of `masks` first applied to. Copies share that memory, so it lasts through
// changes of other properties and through restarts, until the masks are set again.
class MaskScaling {
public:
    // Returns the maps from the masks' numbers to the pixels of an input of this size. A mask has to be hidden at its
    // place under every one of them. There are two if the input has changed size and there is no reference size: the
    // camera may show the same view with other pixels, or another view with the same, and only the user knows which.
    std::vector<Affine> to_input(Size input, std::optional<Size> reference) const;

    // The warning for that case, or else nothing.
    std::optional<std::string> warning(Size input, std::optional<Size> reference) const;

    bool operator==(const MaskScaling &) const = default;

private:
    struct FirstInput {
        std::once_flag once;
        Size size;
    };

    Size first_input(Size input) const;

    std::shared_ptr<FirstInput> first_ = std::make_shared<FirstInput>();
};

// Notices when the input changes size under a crop, a lens, a map or a perspective that has no reference size.
class StaleGeometry {
public:
    // Call it whenever the framing or the input changes. Returns a warning if some of the geometry no longer fits.
    std::optional<std::string> check(const Framing &framing, Size input);

private:
    Framing last_;
    // The input size at which each property got its present value.
    std::map<std::string, Size> set_at_;
};

} // namespace gstcl
