// SPDX-License-Identifier: LGPL-2.1-or-later
// Ties GObject properties to the members of a plain struct, so that no element needs a setter or a getter.
#pragma once

#include <gst/gst.h>

#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gstcl {

// The base of a struct whose members are properties. The members' initial values are the properties' defaults.
struct PropertyValues {
    virtual ~PropertyValues() = default;
};

// The values of a GstValueArray, which may be of any numeric type. One that is no number becomes NaN.
struct Numbers : std::vector<double> {
    using vector::vector;
    // Unlike a vector's comparison, this finds a NaN equal to itself.
    bool operator==(const Numbers &other) const;
};

// A GstValueArray of such arrays. An item that is no array becomes an empty one.
using NumberLists = std::vector<Numbers>;

using SharedStructure = std::shared_ptr<const GstStructure>;

// A property's member is an enum or has one of the following types.
void from_value(const GValue *value, bool &member);
void from_value(const GValue *value, int &member);
void from_value(const GValue *value, unsigned &member);
void from_value(const GValue *value, double &member);
void from_value(const GValue *value, std::string &member);
void from_value(const GValue *value, std::optional<std::string> &member);
void from_value(const GValue *value, Numbers &member);
void from_value(const GValue *value, NumberLists &member);
void from_value(const GValue *value, SharedStructure &member);
void to_value(bool member, GValue *value);
void to_value(int member, GValue *value);
void to_value(unsigned member, GValue *value);
void to_value(double member, GValue *value);
void to_value(const std::string &member, GValue *value);
void to_value(const std::optional<std::string> &member, GValue *value);
void to_value(const Numbers &member, GValue *value);
void to_value(const NumberLists &member, GValue *value);
void to_value(const SharedStructure &member, GValue *value);

// Reads and writes the struct member that holds one property's value.
class Property {
public:
    // Null for a property that no PropertyInstaller installed.
    static const Property *of(GParamSpec *spec);
    static std::vector<const Property *> all_of(GObjectClass *klass);

    virtual ~Property() = default;
    virtual void set(PropertyValues &values, const GValue *value) const = 0;
    virtual void get(const PropertyValues &values, GValue *value) const = 0;
    virtual void copy(const PropertyValues &from, PropertyValues &to) const = 0;
    virtual bool is_same(const PropertyValues &a, const PropertyValues &b) const = 0;

    const char *name = nullptr;
    bool is_safeguard = false;
    bool yields_alone = false;
    bool is_never_faulty = false;
};

template <typename Owner, typename Value>
class MemberProperty final : public Property {
public:
    explicit MemberProperty(Value Owner::*member) : member_(member) {}

    void set(PropertyValues &values, const GValue *value) const override
    {
        if constexpr (std::is_enum_v<Value>)
            in(values) = static_cast<Value>(g_value_get_enum(value));
        else
            from_value(value, in(values));
    }
    void get(const PropertyValues &values, GValue *value) const override
    {
        if constexpr (std::is_enum_v<Value>)
            g_value_set_enum(value, static_cast<int>(in(values)));
        else
            to_value(in(values), value);
    }
    void copy(const PropertyValues &from, PropertyValues &to) const override { in(to) = in(from); }
    bool is_same(const PropertyValues &a, const PropertyValues &b) const override { return in(a) == in(b); }

private:
    // `Owner` may be a plain group of properties that the settings inherit beside PropertyValues.
    Value &in(PropertyValues &values) const { return dynamic_cast<Owner &>(values).*member_; }
    const Value &in(const PropertyValues &values) const { return dynamic_cast<const Owner &>(values).*member_; }

    Value Owner::*member_;
};

constexpr auto set_when_stopped =
    static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY);
constexpr auto set_any_time =
    static_cast<GParamFlags>(G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING);
constexpr auto controllable = static_cast<GParamFlags>(set_any_time | GST_PARAM_CONTROLLABLE);

struct PropertyText {
    const char *name;
    const char *nick;
    const char *blurb;
    GParamFlags flags = set_any_time;
    // A new value of a safeguard is given up only if it is itself at fault: see LiveSettings.
    bool is_safeguard = false;
    // For a safeguard that only says how others are read. It is also given up if it is the only value that has changed.
    bool yields_alone = false;
    // For a safeguard that has no bad values. It is not given up along with another safeguard either.
    bool is_never_faulty = false;
};

// The GType that was registered for the C++ enum `Enum`. The template argument stops it from being used for a member of
// another enum.
template <typename Enum>
struct EnumType {
    GType type;
};

template <typename Enum>
struct Choice {
    Enum value;
    const char *nick;
    const char *description;
};

GType register_enum(const char *name, const std::vector<GEnumValue> &values);

template <typename Enum>
EnumType<Enum> enum_type(const char *name, std::initializer_list<Choice<Enum>> choices)
{
    std::vector<GEnumValue> values;
    for (const auto &[value, nick, description] : choices)
        values.push_back({static_cast<int>(value), description, nick});
    return {register_enum(name, values)};
}

// For a class_init. A number takes its least and greatest value after its text, and an enum its EnumType.
class PropertyInstaller {
public:
    PropertyInstaller(GObjectClass *klass, const PropertyValues &defaults) : class_(klass), defaults_(defaults) {}

    template <typename Owner, typename Value>
    void operator()(Value Owner::*member, const PropertyText &text) const
    {
        add(member, text);
    }

    template <typename Owner, typename Enum>
    void operator()(Enum Owner::*member, const PropertyText &text, EnumType<Enum> type) const
    {
        add(member, text, type);
    }

    template <typename Owner, typename Number>
    void operator()(Number Owner::*member, const PropertyText &text, std::type_identity_t<Number> least,
                    std::type_identity_t<Number> most) const
    {
        add(member, text, least, most);
    }

    // For a property whose value the class keeps elsewhere.
    void install(GParamSpec *spec, std::unique_ptr<Property> property = nullptr) const;

private:
    template <typename Owner, typename Value, typename... More>
    void add(Value Owner::*member, const PropertyText &text, More... more) const
    {
        auto property = std::make_unique<MemberProperty<Owner, Value>>(member);
        property->is_safeguard = text.is_safeguard;
        property->yields_alone = text.yields_alone;
        property->is_never_faulty = text.is_never_faulty;
        install(spec_for(text, dynamic_cast<const Owner &>(defaults_).*member, more...), std::move(property));
    }

    static GParamSpec *spec_for(const PropertyText &text, bool initial);
    static GParamSpec *spec_for(const PropertyText &text, int initial, int least, int most);
    static GParamSpec *spec_for(const PropertyText &text, unsigned initial, unsigned least, unsigned most);
    static GParamSpec *spec_for(const PropertyText &text, double initial, double least, double most);
    static GParamSpec *spec_for(const PropertyText &text, const std::string &initial);
    static GParamSpec *spec_for(const PropertyText &text, const std::optional<std::string> &initial);
    static GParamSpec *spec_for(const PropertyText &text, const Numbers &initial);
    static GParamSpec *spec_for(const PropertyText &text, const NumberLists &initial);
    static GParamSpec *spec_for(const PropertyText &text, const SharedStructure &initial);

    template <typename Enum>
    static GParamSpec *spec_for(const PropertyText &text, Enum initial, EnumType<Enum> type)
    {
        return g_param_spec_enum(text.name, text.nick, text.blurb, type.type, static_cast<int>(initial), text.flags);
    }

    GObjectClass *class_;
    const PropertyValues &defaults_;
};

} // namespace gstcl
