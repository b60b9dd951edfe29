// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/staging.hpp"

#include "support/error.hpp"
#include "support/rounding.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <utility>

namespace gstcl {
namespace {

constexpr size_t plane_alignment = 64;
// One core copies at about a sixth of the bus's speed. So several threads share the copy of a frame, and each piece is
// sent to the device as soon as it is ready.
constexpr size_t piece_bytes = 256 << 10;
constexpr size_t least_transfer_bytes = 1 << 20;
constexpr unsigned most_copiers = 7;

struct Piece {
    const uint8_t *from = nullptr;
    size_t at = 0;
    size_t bytes = 0;
};

class ParallelCopy {
public:
    ParallelCopy(std::vector<Piece> pieces, uint8_t *to, GstTaskPool *pool, size_t helpers)
        : pieces_(std::move(pieces)), done_(pieces_.size()), to_(to), pool_(pool)
    {
        tasks_.reserve(helpers);
        const auto help = [](void *self) {
            while (static_cast<ParallelCopy *>(self)->copy_next()) {
            }
        };
        while (tasks_.size() < std::min(helpers, pieces_.size() / 2))
            tasks_.push_back(gst_task_pool_push(pool, help, this, nullptr));
    }
    ParallelCopy(const ParallelCopy &) = delete;
    ParallelCopy &operator=(const ParallelCopy &) = delete;

    ~ParallelCopy()
    {
        for (gpointer task : tasks_)
            gst_task_pool_join(pool_, task);
    }

    size_t count() const { return pieces_.size(); }

    // Copies other pieces while it waits.
    const Piece &await(size_t index)
    {
        while (!done_[index])
            if (!copy_next())
                g_thread_yield();
        return pieces_[index];
    }

private:
    bool copy_next()
    {
        const size_t index = next_++;
        if (index >= pieces_.size())
            return false;
        std::memcpy(to_ + pieces_[index].at, pieces_[index].from, pieces_[index].bytes);
        done_[index] = true;
        return true;
    }

    std::vector<Piece> pieces_;
    std::vector<std::atomic<bool>> done_;
    std::atomic<size_t> next_ = 0;
    uint8_t *to_;
    GstTaskPool *pool_;
    std::vector<gpointer> tasks_;
};

unsigned copier_count()
{
    static const unsigned count = std::min(most_copiers, g_get_num_processors() / 2);
    return count;
}

} // namespace

Staging::~Staging()
{
    if (copiers_) {
        gst_task_pool_cleanup(copiers_);
        gst_object_unref(copiers_);
    }
}

void Staging::place(std::vector<PlaneCopy> &copies, DevicePlanes &planes)
{
    size_t end = 0;
    for (PlaneCopy &copy : copies) {
        // NVIDIA reads a rectangle only if it lies on whole rows of the buffer.
        const size_t row = access_ == Access::Write && copy.span.has_padding() ? copy.span.stride : 1;
        copy.staged_at = round_up(end, std::lcm(row, plane_alignment));
        end = copy.staged_at + round_up(copy.span.bytes, row);
    }
    if (end > max_frame_bytes)
        throw Error(Error::Kind::Buffer, "The frame's planes span ", end,
                    " bytes, beyond the limit of 2 GiB. Use smaller strides.");
    if (end > size_) {
        size_ = 0;
        pinned_.reset();
        buffer_ = cl::Buffer();
        buffer_ = device_.create_buffer(end);
        // Whatever a kernel leaves unwritten is copied to the output too.
        if (access_ == Access::Write)
            queue_.enqueueFillBuffer(buffer_, cl_uchar{0}, 0, end);
        size_ = end;
    }
    for (const PlaneCopy &copy : copies)
        planes[copy.plane] = {buffer_(), static_cast<int>(copy.staged_at), copy.span.stride};
}

void Staging::transfer(const std::vector<PlaneCopy> &copies, uint64_t serial)
{
    if (access_ == Access::Write)
        return download(copies);
    unsigned planes = 0;
    for (const PlaneCopy &copy : copies)
        planes |= 1u << copy.plane;
    if (std::exchange(uploaded_, {}) != std::pair(serial, planes) || serial == 0)
        upload(copies);
    uploaded_ = {serial, planes};
}

void Staging::upload(const std::vector<PlaneCopy> &copies)
{
    const bool all_pinned =
        std::all_of(copies.begin(), copies.end(), [](const PlaneCopy &copy) { return copy.pinned; });
    if (!all_pinned && !device_.description().shares_memory)
        return upload_through_pinned(copies);
    for (const PlaneCopy &copy : copies)
        queue_.enqueueWriteBuffer(buffer_, CL_FALSE, copy.staged_at, copy.span.bytes, copy.host);
}

void Staging::upload_through_pinned(const std::vector<PlaneCopy> &copies)
{
    if (!pinned_)
        pinned_.emplace(device_, queue_, size_);
    if (!copiers_) {
        copiers_ = gst_shared_task_pool_new();
        gst_shared_task_pool_set_max_threads(GST_SHARED_TASK_POOL(copiers_), std::max(1u, copier_count()));
        gst_task_pool_prepare(copiers_, nullptr);
    }
    std::vector<Piece> pieces;
    for (const PlaneCopy &copy : copies)
        for (size_t at = 0; at < copy.span.bytes; at += piece_bytes)
            pieces.push_back({copy.host + at, copy.staged_at + at, std::min(piece_bytes, copy.span.bytes - at)});

    ParallelCopy copy(std::move(pieces), pinned_->data(), copiers_, copier_count());
    size_t sent = 0;
    for (size_t i = 0; i < copy.count(); i++) {
        const Piece &piece = copy.await(i);
        const size_t ready = piece.at + piece.bytes;
        if (ready - sent >= least_transfer_bytes || i + 1 == copy.count()) {
            queue_.enqueueWriteBuffer(buffer_, CL_FALSE, sent, ready - sent, pinned_->data() + sent);
            queue_.flush();
            sent = ready;
        }
    }
}

void Staging::download(const std::vector<PlaneCopy> &copies) const
{
    for (const auto &[plane, span, host, pinned, staged_at] : copies) {
        if (!span.has_padding()) {
            queue_.enqueueReadBuffer(buffer_, CL_FALSE, staged_at, span.bytes, host);
            continue;
        }
        // The padding between the rows is not ours to write.
        const size_t stride = span.stride;
        const size_t rows = (span.bytes - span.row_bytes) / stride + 1;
        queue_.enqueueReadBufferRect(buffer_, CL_FALSE, {0, staged_at / stride, 0}, {0, 0, 0},
                                     {span.row_bytes, rows, 1}, stride, 0, stride, 0, host);
    }
}

} // namespace gstcl
