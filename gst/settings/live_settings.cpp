// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/live_settings.hpp"

#include "ports/bus.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace gstcl {
namespace {

// An animated value that has left its range fails on every frame, with other numbers in the message each time.
// Comparing messages without their digits makes that one warning.
std::string without_digits(std::string text)
{
    std::erase_if(text, [](char letter) { return g_ascii_isdigit(letter); });
    return text;
}

} // namespace

LiveSettings::LiveSettings(GstObject *owner, GObjectClass *klass, const Settings &defaults, Copy copy)
    : owner_(owner), properties_(Property::all_of(klass)), copy_(copy), defaults_(copy(defaults)), wanted_(defaults_),
      taken_(wanted_), in_force_(wanted_)
{
}

void LiveSettings::set(const Property &property, const GValue *value)
{
    const std::lock_guard lock(mutex_);
    auto changed = copy_(*wanted_);
    property.set(*changed, value);
    // A control binding sets its property on every frame, often to the value that it has.
    if (!property.is_same(*changed, *wanted_))
        wanted_ = std::move(changed);
}

void LiveSettings::set_tagged_direction(GstVideoOrientationMethod direction)
{
    const std::lock_guard lock(mutex_);
    if (wanted_->tagged_direction == direction)
        return;
    auto changed = copy_(*wanted_);
    changed->tagged_direction = direction;
    wanted_ = std::move(changed);
}

std::shared_ptr<const Settings> LiveSettings::wanted() const
{
    const std::lock_guard lock(mutex_);
    return wanted_;
}

void LiveSettings::take_changes(bool is_building)
{
    const bool stays_postponed = is_postponed_ && is_building;
    if (auto latest = wanted(); latest != taken_ || (is_postponed_ && !is_building)) {
        take(std::move(latest));
        if (stays_postponed)
            postpone();
    }
}

void LiveSettings::retry()
{
    take(wanted());
}

void LiveSettings::take(std::shared_ptr<const Settings> wanted)
{
    std::erase_if(held_, [&](const Property *property) { return !property->is_same(*wanted, *taken_); });
    retried_ = held_;
    is_postponed_ = insists_ = false;
    in_force_ = taken_ = std::move(wanted);
}

void LiveSettings::confirm()
{
    good_ = in_force_;
    provisional_.reset();
    retried_.clear();
    if (in_force_ == taken_) {
        held_.clear();
        complaints_.clear();
    }
}

bool LiveSettings::is_confirmed() const
{
    return !good_ || differences(*in_force_, *good_).empty();
}

bool LiveSettings::can_postpone() const
{
    return good_ && !insists_ &&
           !std::ranges::all_of(differences(*in_force_, provisional_ ? *provisional_ : *good_),
                                &Property::is_safeguard);
}

void LiveSettings::postpone()
{
    const Settings &running = provisional_ ? *provisional_ : *good_;
    auto older = copy_(*in_force_);
    for (const Property *property : differences(*in_force_, running))
        if (!property->is_safeguard)
            property->copy(running, *older);
    in_force_ = std::move(older);
    is_postponed_ = true;
}

bool LiveSettings::insist()
{
    if (!is_postponed_)
        return false;
    take(taken_);
    return insists_ = true;
}

void LiveSettings::stop()
{
    retry();
    confirm();
    good_.reset();
}

bool LiveSettings::fall_back(const Error &error)
{
    if (is_confirmed())
        return false;
    Properties given_up = provisional_ ? suspects(error, *provisional_) : Properties();
    if (given_up.empty()) {
        provisional_.reset();
        given_up = suspects(error, *good_);
    }
    if (given_up.empty())
        return false;
    auto older = copy_(*in_force_);
    std::vector<std::string> names;
    for (const Property *property : given_up) {
        property->copy(provisional_ ? *provisional_ : *good_, *older);
        names.emplace_back(property->name);
    }
    in_force_ = std::move(older);
    held_ = differences(*taken_, *in_force_);
    if (complaints_.insert(without_digits(error.what())).second)
        post_warning(owner_, error.kind(),
                     concat("Keeping the last good value of ", join(names, " and "), ". ", error.what()));
    return true;
}

LiveSettings::Properties LiveSettings::suspects(const Error &error, const Settings &older)
{
    const bool blames_safeguard = dynamic_cast<const FaultySafeguard *>(&error) != nullptr;
    const auto is_suspect = [=](const Property *property) {
        return property->is_safeguard == blames_safeguard && !property->is_never_faulty;
    };
    Properties found = std::ranges::any_of(retried_, is_suspect) ? retried_ : differences(*in_force_, older);
    if (found.size() != 1 || !found.front()->yields_alone)
        std::erase_if(found, std::not_fn(is_suspect));
    std::erase_if(retried_, is_suspect);
    return found;
}

LiveSettings::Properties LiveSettings::differences(const Settings &a, const Settings &b) const
{
    Properties different = properties_;
    std::erase_if(different, [&](const Property *property) { return property->is_same(a, b); });
    return different;
}

} // namespace gstcl
