// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace gstcl {

// The values of an element's properties at one moment. A change makes a new one, so any thread may read one unlocked.
class Properties {
public:
    // The defaults of the properties that install() gave the class.
    explicit Properties(GObjectClass *klass);

    std::shared_ptr<const Properties> with(const std::string &name, const GValue *value) const;
    void set(const std::string &name, const GValue *value);

    bool has(std::string_view name) const { return values_.contains(name); }
    bool holds(std::string_view name, const GValue *candidate) const;
    const GValue *value(std::string_view name) const;

    bool flag(std::string_view name) const { return g_value_get_boolean(value(name)); }
    int integer(std::string_view name) const { return g_value_get_int(value(name)); }
    unsigned natural(std::string_view name) const { return g_value_get_uint(value(name)); }
    double number(std::string_view name) const { return g_value_get_double(value(name)); }
    std::string text(std::string_view name) const;
    std::vector<double> numbers(std::string_view name) const;
    const GstStructure *structure(std::string_view name) const { return gst_value_get_structure(value(name)); }

    template <typename Enum>
    Enum choice(std::string_view name) const
    {
        return static_cast<Enum>(g_value_get_enum(value(name)));
    }

private:
    std::map<std::string, std::shared_ptr<const GValue>, std::less<>> values_;
};

constexpr auto set_when_stopped =
    static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY);
constexpr auto set_any_time =
    static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
constexpr auto controllable = static_cast<GParamFlags>(set_any_time | GST_PARAM_CONTROLLABLE);

// Adds properties whose values the base class keeps, so that no element needs a setter or a getter.
void install(GObjectClass *klass, std::initializer_list<GParamSpec *> specs);

// An array of three doubles by default.
GParamSpec *triple_spec(const char *name, const char *nick, const char *blurb, double initial);

struct Choice {
    const char *nick;
    const char *description;
};

// An enum whose values count from 0, as those of its C++ twin do.
GType enum_type(const char *name, std::initializer_list<Choice> choices);

} // namespace gstcl
