// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/negotiated.hpp"
#include "nodes/convert/converter.hpp"
#include "nodes/fields/deinterlacer.hpp"
#include "nodes/user/runner.hpp"
#include "ports/submission.hpp"

namespace gstcl {

// Plans the picture of an element with one input, before anything is painted on it: by deinterlacing, converting or a
// user's kernels. It also plans frames that have yet to come, so that their kernels can be built. Only the streaming
// thread and state changes call it.
class PicturePlanner {
public:
    explicit PicturePlanner(Session &session) : session_(session) {}

    // Those of the frames that are converted as they lie in memory. Both are 0 for a user's kernels.
    struct Modifiers {
        uint64_t source = 0;
        uint64_t target = 0;

        bool operator==(const Modifiers &) const = default;
    };

    // A user's kernels that only read a frame have no target.
    void add(Submission &submission, const Negotiated &negotiated, const Drawing &drawing, const Planes &source,
             const std::optional<Planes> &target, Modifiers modifiers);
    void add_deinterlaced(Planner &planner, const Drawing &drawing, const FieldTask &task, const Planes &target);

    // Whether a frame without metas could be drawn at once, with its masks. What is missing is built in the background.
    bool has_kernels(const Negotiated &negotiated);
    // In a live stream, starts to build the kernels for these formats, and those that a change is likely to need.
    void look_ahead(const Negotiated &negotiated);

    const Bytes &user_result() const { return user_.result(); }
    // Resets what is carried from frame to frame, such as the white balance and a user's state.
    void restart();
    void stop();

private:
    // The layout of a pad's last frame.
    struct Seen {
        // The same again if the picture is and had plain rows, and otherwise the format's default.
        Planes expected_for(const FrameFormat &format) const;
        // The same again if the picture is, and otherwise 0.
        uint64_t modifier_for(const FrameFormat &format) const;

        std::string format;
        Size size;
        Planes planes;
        uint64_t modifier = 0;
    };

    // The scene that was last given tiles. The converter plans anew for each scene, so it is kept.
    struct Tiled {
        std::shared_ptr<const Scene> plain;
        Modifiers modifiers;
        std::shared_ptr<const Scene> scene;
    };

    const std::shared_ptr<const Scene> &with_tiles(const std::shared_ptr<const Scene> &scene, Modifiers modifiers);

    Session &session_;
    Converter converter_;
    Deinterlacer deinterlacer_;
    UserRunner user_;
    Seen source_;
    Seen target_;
    Tiled tiled_;
    // The names of the formats that look_ahead() has been called for.
    std::pair<std::string, std::string> foreseen_;
};

} // namespace gstcl
