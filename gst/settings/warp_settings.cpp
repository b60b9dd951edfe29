// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/warp_settings.hpp"

#include "image/npy.hpp"
#include "support/error.hpp"

namespace gstcl {
namespace {

// This is far larger than any camera's numbers, and far smaller than the largest float.
constexpr double largest_lens_number = 1e9;

bool are_lens_numbers(const Numbers &numbers)
{
    return std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= largest_lens_number; });
}

// Calibration files have the matrix K by rows, and ROS's also the 3x4 projection matrix P.
bool is_whole_matrix(const Numbers &numbers)
{
    return numbers.size() == 9 || numbers.size() == 12;
}

std::array<double, 4> camera_in(Numbers numbers, const char *name)
{
    if (is_whole_matrix(numbers)) {
        const auto at = [&numbers](size_t row, size_t column) { return numbers[row * (numbers.size() / 3) + column]; };
        if (at(1, 0) != 0 || at(2, 0) != 0 || at(2, 1) != 0 || at(2, 2) != 1)
            throw Error(
                Error::Kind::Settings, name,
                " is no camera matrix. Give it <fx,0,cx,0,fy,cy,0,0,1> by rows; MATLAB's IntrinsicMatrix has to "
                "be transposed.");
        numbers = {at(0, 0), at(1, 1), at(0, 2), at(1, 2)};
    }
    if (numbers.size() != 4)
        throw Error(Error::Kind::Settings, name, " has the length ", numbers.size(),
                    ". Give it the 9 numbers of OpenCV's matrix K by rows, or <fx,fy,cx,cy>.");
    if (!are_lens_numbers(numbers) || std::min(numbers[0], numbers[1]) < 1 / largest_lens_number)
        throw Error(Error::Kind::Settings, name,
                    " is singular, or not all numbers. Give it <fx,fy,cx,cy> in pixels, with fx and fy above 0.");
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::optional<Lens> lens_in(const WarpSettings &settings)
{
    const Numbers &distortion = settings.distortion;
    if (settings.camera_matrix.empty()) {
        if (!distortion.empty() || !settings.new_camera_matrix.empty())
            throw Error(Error::Kind::Settings, distortion.empty() ? "new-camera-matrix" : "distortion",
                        " means nothing without camera-matrix. Set that too.");
        return std::nullopt;
    }
    Lens lens = {settings.lens_model, camera_in(settings.camera_matrix, "camera-matrix")};
    lens.ideal =
        settings.new_camera_matrix.empty() ? lens.camera : camera_in(settings.new_camera_matrix, "new-camera-matrix");
    const bool is_fisheye = lens.model == LensModel::Fisheye;
    const size_t count = distortion.size();
    if (count != 0 && count != 4 && (is_fisheye || (count != 5 && count != 8 && count != 12 && count != 14)))
        throw Error(Error::Kind::Settings, "distortion has the length ", count,
                    is_fisheye ? ". With lens-model=fisheye, give it <k1,k2,k3,k4>."
                               : ". Give it 4, 5, 8, 12 or 14 numbers in OpenCV's order: "
                                 "<k1,k2,p1,p2,k3,k4,k5,k6,s1,s2,s3,s4,tau_x,tau_y>.");
    if (!are_lens_numbers(distortion))
        throw Error(Error::Kind::Settings, "distortion is not all numbers. Give it the calibration's coefficients.");
    std::ranges::copy(distortion, lens.distortion.begin());
    return lens;
}

// Returns the inverse of the property's matrix, which leads from the output to the input.
std::optional<Projective> perspective_in(const Numbers &numbers)
{
    if (numbers.empty())
        return std::nullopt;
    Projective forward;
    if (numbers.size() != forward.m.size())
        throw Error(Error::Kind::Settings, "perspective has the length ", numbers.size(),
                    ". Give it the 9 numbers of a 3x3 matrix by rows; an affine one ends in 0,0,1.");
    std::ranges::copy(numbers, forward.m.begin());
    const auto back = forward.inverse();
    if (!back)
        throw Error(Error::Kind::Settings, "perspective is singular, or not all numbers. Give it a matrix that has an "
                                           "inverse; no three of the points that it was made from may lie on a line.");
    return back;
}

} // namespace

void install_warp_properties(const PropertyInstaller &add)
{
    using Self = WarpSettings;
    add(&Self::rotation,
        {"rotation", "Rotation", "Degrees clockwise about the centre, after the crop and video-direction",
         controllable},
        -G_MAXDOUBLE, G_MAXDOUBLE);
    add(&Self::camera_matrix, {"camera-matrix", "Camera matrix",
                               "K by rows, or <fx,fy,cx,cy>, of OpenCV's calibration at the input's size or "
                               "reference-size. Unless it is empty, the lens "
                               "is corrected before the crop"});
    add(&Self::new_camera_matrix,
        {"new-camera-matrix", "New camera matrix", "The same for the corrected picture. Empty: camera-matrix"});
    add(&Self::lens_model, {"lens-model", "Lens model", "What the numbers of distortion mean"},
        enum_type<LensModel>("GstClLensModel", {{LensModel::Pinhole, "pinhole", "As cv2.calibrateCamera has them"},
                                                {LensModel::Fisheye, "fisheye", "As cv2.fisheye.calibrate has them"}}));
    add(&Self::distortion, {"distortion", "Distortion",
                            "A pinhole's 4, 5, 8, 12 or 14 coefficients, or a fisheye's 4, in OpenCV's order"});
    add(&Self::perspective, {"perspective", "Perspective",
                             "Nine numbers by rows, from the input to the output as cv2.warpPerspective takes them. "
                             "Unless it is empty, it replaces the crop, video-direction, rotation and fit"});
    add(&Self::remap_location,
        {"remap-location", "Map file",
         "A .npy file of H x W x 2 floats: the input's x and y for each pixel of a W x H picture, "
         "as cv2.remap takes them. It applies before the crop"});
}

void WarpSettings::add_warp(Framing &framing) const
{
    const Correction correction = {lens_in(*this), remap_location.contents("remap-location", ".npy", read_npy_map)};
    if (correction.lens && correction.map)
        throw Error(Error::Kind::Settings, "camera-matrix and remap-location are both set. Clear one of them.");
    if (const auto back = perspective_in(perspective))
        framing = {.prefers_square_pixels = true, .perspective = back, .reference_size = framing.reference_size};
    else
        framing.rotation = std::fmod(rotation, 360);
    framing.correction = correction;
}

void WarpSettings::review_warp(Job &job, const FrameFormat &input, const FrameFormat &output) const
{
    const Framing &framing = job.framing;
    if (!framing.warps())
        return;
    const Size size = framing.reference_size.value_or(size_in_caps(input));
    const auto is_central = [](double centre, int length) { return std::abs(centre / length - 0.5) < 0.15; };
    if (const auto &lens = framing.correction.lens;
        lens && !(is_central(lens->camera[2], size.width) && is_central(lens->camera[3], size.height)))
        job.warnings.push_back(
            concat("camera-matrix has its centre far from that of the ", to_string(size),
                   " input. If the camera was calibrated at another size, set reference-size to that."));
    for (const auto &[name, matrix] :
         {std::pair("camera-matrix", &camera_matrix), {"new-camera-matrix", &new_camera_matrix}})
        if (is_whole_matrix(*matrix) && std::abs((*matrix)[1]) * size.height > (*matrix)[0])
            job.warnings.push_back(concat(name, " has a skew, which is left out as in OpenCV's undistortion. Calibrate "
                                                "without one, or save a map and set remap-location."));
    if (input.video && output.video && GST_VIDEO_INFO_IS_INTERLACED(&*input.video) && !is_one_field(input))
        job.warnings.emplace_back("A warp mixes the two fields of an interlaced frame. Use cldeinterlace.");
    const Filtering &filtering = job.options.filtering;
    if (filtering.chroma_resampler != Filtering().chroma_resampler || filtering.chroma_mode != Filtering().chroma_mode)
        job.warnings.emplace_back(
            "Under a warp, method filters chroma too. Leave chroma-resampler and chroma-mode at their defaults.");
}

} // namespace gstcl
