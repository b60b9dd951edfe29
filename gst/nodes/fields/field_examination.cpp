// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/fields/field_examination.hpp"

#include "exec/loaded_kernel.hpp"
#include "support/text.hpp"

#include <random>

namespace gstcl {
namespace {

// Yadif on the host, for one plane. `bytes` holds six frames in a row: those of the five fields, and then the kernel's
// result.
struct HostFields {
    static constexpr int result = 2 * yadif_fields + 1;

    int sample(int frame, int x, int y) const
    {
        const size_t at = frame * layout.bytes + layout.planes[plane].offset +
                          static_cast<size_t>(y) * layout.planes[plane].stride + static_cast<size_t>(x) * row.bytes;
        return (row.bytes == 1 ? bytes[at] : bytes[at] | bytes[at + 1] << 8) >> row.shift & ((1 << row.depth) - 1);
    }

    // `time` counts from the frame's own field.
    int field(int time, int x, int y) const
    {
        return sample(yadif_fields + time, x, y < 0 ? y + 2 : y >= rows ? y - 2 : y);
    }

    int guess(int x, int y) const
    {
        const int step = x % 2 == row.dense_lane ? row.step / 2 : row.step;
        const auto above = [&](int k) { return field(0, x + k * step, y - 1); };
        const auto below = [&](int k) { return field(0, x + k * step, y + 1); };
        const auto mismatch = [&](int lean) {
            int sum = 0;
            for (const int k : {-1, 0, 1})
                sum += std::abs(above(k + lean) - below(k - lean));
            return sum;
        };
        int best = 0;
        if (std::min({x / step, (samples - 1 - x) / step, y, rows - 1 - y}) >= yadif_reach_across)
            for (const int side : {-1, 1})
                for (int lean = side; std::abs(lean) <= 2 && mismatch(lean) < mismatch(best) - (best == 0 ? 1 : 0);
                     lean += side)
                    best = lean;
        return (above(best) + below(-best) + 1) / 2;
    }

    int yadif(int x, int y) const
    {
        const auto woven = [&](int at) { return (field(-1, x, at) + field(1, x, at) + 1) / 2; };
        const int above = field(0, x, y - 1);
        const int below = field(0, x, y + 1);
        const auto change_to = [&](int time) {
            return (std::abs(field(time, x, y - 1) - above) + std::abs(field(time, x, y + 1) - below)) / 2;
        };
        const auto comb = [&](int sign) {
            if (y < 2 || y >= rows - 2)
                return 0;
            return std::min({sign * (woven(y) - above), sign * (woven(y) - below),
                             std::max(sign * (woven(y - 2) - above), sign * (woven(y + 2) - below))});
        };
        const int room =
            std::max({std::abs(field(-1, x, y) - field(1, x, y)) / 2, change_to(-2), change_to(2), comb(1), comb(-1)});
        return std::clamp(guess(x, y), woven(y) - room, woven(y) + room);
    }

    // The top field is the frame's own.
    std::string first_fault() const
    {
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < samples; x++)
                if (const int right = y % 2 == 0 ? field(0, x, y) : yadif(x, y); sample(result, x, y) != right)
                    return concat("sample ", x, " of row ", y, " in plane ", plane, " is ", sample(result, x, y),
                                  " and not ", right);
        return "";
    }

    const std::vector<uint8_t> &bytes;
    const FrameLayout &layout;
    int plane;
    SampleRow row;
    int samples;
    int rows;
};

} // namespace

std::string FieldExamination::operator()(const cl::Program &program) const
{
    // Even the smallest chroma plane gets the fast kernel, and has rows away from its edges.
    const Picture picture = {format, {80, 40}};
    const FrameLayout layout = packed_layout(format, picture.size, 4);
    std::vector<uint8_t> bytes((HostFields::result + 1) * layout.bytes);
    std::ranges::generate(bytes, [random = std::minstd_rand(bytes.size())]() mutable { return random() >> 8; });
    const size_t input_bytes = HostFields::result * layout.bytes;
    const cl::Buffer source(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, input_bytes, bytes.data());
    const cl::Buffer target(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, layout.bytes, &bytes[input_bytes]);

    FieldPass pass = {.picture = &picture, .target = planes_in(target(), layout)};
    for (size_t i = 0; i < pass.fields.size(); i++) {
        pass.fields[i] = planes_in(source(), layout);
        for (DevicePlane &plane : pass.fields[i])
            plane.offset += static_cast<int>(i * layout.bytes);
    }
    const cl::CommandQueue queue(context, device);
    for (const Launch &launch : field_launches(pass, traits))
        LoadedKernel(program, subject.kernel_names().at(launch.spec.signature()), device, choice.group)
            .enqueue(queue, launch);
    queue.enqueueReadBuffer(target, CL_TRUE, 0, layout.bytes, &bytes[input_bytes]);

    for (int plane = 0; plane < format.planes; plane++) {
        const SampleRow row = sample_row_of(format, plane);
        const HostFields host = {bytes,
                                 layout,
                                 plane,
                                 row,
                                 row_bytes(format, plane, picture.size.width) / row.bytes,
                                 plane_rows(format, plane, picture.size.height)};
        if (const std::string fault = host.first_fault(); !fault.empty())
            return concat(fault, " when deinterlacing ", format.name);
    }
    return "";
}

} // namespace gstcl
