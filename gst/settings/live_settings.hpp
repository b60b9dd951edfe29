// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "settings/settings.hpp"
#include "support/error.hpp"
#include "support/reporting.hpp"

#include <mutex>
#include <set>

namespace gstcl {

// An element's settings while they change: those that the application wants, and those that are in force.
//
// The streaming thread takes all changes at once, before a frame. If they cannot be honoured, the properties that
// changed together are held at their last good values, and later changes of other properties still apply. Each change
// tries the held values again, since it may be the second half of a pair such as crop-left and crop-right.
//
// A safeguard, such as `masks`, is never held back because of another property's fault. If a valid value of one cannot
// be honoured, the stream ends.
//
// In a live stream, changes that need a new kernel are postponed until it is ready. A safeguard is never postponed.
class LiveSettings {
public:
    using Copy = std::shared_ptr<Settings> (*)(const Settings &);

    template <typename Derived>
    static std::shared_ptr<Settings> copy_as(const Settings &settings)
    {
        return std::make_shared<Derived>(static_cast<const Derived &>(settings));
    }

    LiveSettings(GstObject *owner, GObjectClass *klass, const Settings &defaults, Copy copy);

    // Any thread may call these.
    void set(const Property &property, const GValue *value);
    void set_tagged_direction(GstVideoOrientationMethod direction);
    std::shared_ptr<const Settings> wanted() const;

    // The streaming thread calls the rest, as do state changes.
    // Changes that were postponed stay so for as long as `is_building` holds.
    void take_changes(bool is_building = false);
    // The same, and it tries held values again, for when the caps or the peers have changed.
    void retry();
    const std::shared_ptr<const Settings> &in_force() const { return in_force_; }
    // Call once the settings in force have made a frame.
    void confirm();
    // Call when they have passed every check for a frame that will be drawn later. A bad change before then gives way
    // to these values, and does not take them back with it.
    void confirm_provisionally() { provisional_ = in_force_; }
    // Whether the values in force have already made a frame, so that a failure now is not the fault of a change.
    bool is_confirmed() const;
    bool has_good_values() const { return good_ != nullptr; }
    // Whether the stream could go on with older values, so that attempt()'s body may throw Postponed.
    bool can_postpone() const;
    // For a pad that joins a running stream. A bad first value then gives way to its default, and is not an error.
    void trust_defaults() { good_ = defaults_; }
    // Forgets the good values, so that a bad one is an error again.
    void stop();

    // Runs `body`, which reads in_force(). If it throws an Error that may come of a change, this warns and runs it
    // again with older values. The error passes on when there are none left.
    template <typename Body>
    auto attempt(Body body)
    {
        for (;;) {
            try {
                return body();
            } catch (const Postponed &) {
                postpone();
            } catch (const Error &error) {
                if (error.kind() == Error::Kind::Buffer || !(insist() || fall_back(error)))
                    throw;
            }
        }
    }

private:
    using Properties = std::vector<const Property *>;

    void take(std::shared_ptr<const Settings> wanted);
    void postpone();
    // The older values may no longer suit the caps. Then the stream has to wait for the kernels of the new ones after
    // all.
    bool insist();
    bool fall_back(const Error &error);
    Properties suspects(const Error &error, const Settings &older);
    Properties differences(const Settings &a, const Settings &b) const;

    GstObject *const owner_;
    const Properties properties_;
    const Copy copy_;
    const std::shared_ptr<const Settings> defaults_;

    // Guards wanted_ alone.
    mutable std::mutex mutex_;
    std::shared_ptr<const Settings> wanted_;

    // What was wanted when changes were last taken.
    std::shared_ptr<const Settings> taken_;
    std::shared_ptr<const Settings> in_force_;
    std::shared_ptr<const Settings> good_;
    // Newer than good_, or null.
    std::shared_ptr<const Settings> provisional_;
    // The properties whose wanted values were refused.
    Properties held_;
    // Those of them that are being tried again. They are the first to be given up.
    Properties retried_;
    bool is_postponed_ = false;
    bool insists_ = false;
    // What has been warned of since all wanted values were last in force.
    std::set<std::string> complaints_;
};

} // namespace gstcl
