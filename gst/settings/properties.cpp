// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/properties.hpp"

#include "support/values.hpp"

#include <algorithm>
#include <cmath>

namespace gstcl {
namespace {

GQuark property_quark()
{
    static const GQuark quark = g_quark_from_static_string("gst-opencl-property");
    return quark;
}

std::vector<GParamSpec *> specs_of(GObjectClass *klass)
{
    guint count = 0;
    g_autofree GParamSpec **specs = g_object_class_list_properties(klass, &count);
    return {specs, specs + count};
}

// A matrix may come as an array of its rows, and a polygon as an array of its corners, as NumPy has them.
void append_flattened(const GValue *array, Numbers &numbers)
{
    for (guint i = 0; i < gst_value_array_get_size(array); i++) {
        if (const GValue *item = gst_value_array_get_value(array, i); GST_VALUE_HOLDS_ARRAY(item))
            append_flattened(item, numbers);
        else
            numbers.push_back(number_in(item));
    }
}

} // namespace

bool Numbers::operator==(const Numbers &other) const
{
    return std::ranges::equal(*this, other,
                              [](double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); });
}

void from_value(const GValue *value, bool &member)
{
    member = g_value_get_boolean(value);
}

void to_value(bool member, GValue *value)
{
    g_value_set_boolean(value, member);
}

void from_value(const GValue *value, int &member)
{
    member = g_value_get_int(value);
}

void to_value(int member, GValue *value)
{
    g_value_set_int(value, member);
}

void from_value(const GValue *value, unsigned &member)
{
    member = g_value_get_uint(value);
}

void to_value(unsigned member, GValue *value)
{
    g_value_set_uint(value, member);
}

void from_value(const GValue *value, double &member)
{
    member = g_value_get_double(value);
}

void to_value(double member, GValue *value)
{
    g_value_set_double(value, member);
}

void from_value(const GValue *value, std::string &member)
{
    member = g_value_get_string(value) ? g_value_get_string(value) : "";
}

void to_value(const std::string &member, GValue *value)
{
    g_value_set_string(value, member.c_str());
}

void from_value(const GValue *value, std::optional<std::string> &member)
{
    member = g_value_get_string(value) ? std::optional<std::string>(g_value_get_string(value)) : std::nullopt;
}

void to_value(const std::optional<std::string> &member, GValue *value)
{
    g_value_set_string(value, member ? member->c_str() : nullptr);
}

void from_value(const GValue *value, Numbers &member)
{
    member.clear();
    append_flattened(value, member);
}

void to_value(const Numbers &member, GValue *value)
{
    append_numbers(value, member);
}

void from_value(const GValue *value, NumberLists &member)
{
    member.assign(gst_value_array_get_size(value), {});
    for (size_t i = 0; i < member.size(); i++)
        if (const GValue *item = gst_value_array_get_value(value, i); GST_VALUE_HOLDS_ARRAY(item))
            from_value(item, member[i]);
}

void to_value(const NumberLists &member, GValue *value)
{
    for (const Numbers &numbers : member) {
        GValue item = array_of(numbers);
        gst_value_array_append_and_take_value(value, &item);
    }
}

void from_value(const GValue *value, SharedStructure &member)
{
    auto *copy = static_cast<GstStructure *>(g_value_dup_boxed(value));
    member = copy ? SharedStructure(copy, gst_structure_free) : nullptr;
}

void to_value(const SharedStructure &member, GValue *value)
{
    gst_value_set_structure(value, member.get());
}

const Property *Property::of(GParamSpec *spec)
{
    return static_cast<const Property *>(g_param_spec_get_qdata(spec, property_quark()));
}

std::vector<const Property *> Property::all_of(GObjectClass *klass)
{
    std::vector<const Property *> all;
    for (GParamSpec *spec : specs_of(klass))
        if (const Property *property = of(spec))
            all.push_back(property);
    return all;
}

GType register_enum(const char *name, const std::vector<GEnumValue> &values)
{
    // Only a class_init calls this, and GObject runs one of those at a time.
    if (const GType known = g_type_from_name(name))
        return known;
    GEnumValue *kept = g_new0(GEnumValue, values.size() + 1);
    std::copy(values.begin(), values.end(), kept);
    const GType type = g_enum_register_static(name, kept);
    gst_type_mark_as_plugin_api(type, GstPluginAPIFlags{});
    return type;
}

void PropertyInstaller::install(GParamSpec *spec, std::unique_ptr<Property> property) const
{
    if (property) {
        property->name = spec->name;
        g_param_spec_set_qdata_full(spec, property_quark(), property.release(),
                                    [](gpointer data) { delete static_cast<Property *>(data); });
    }
    // A property is found through its spec, so the ids need only differ.
    g_object_class_install_property(class_, specs_of(class_).size() + 1, spec);
}

GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, bool initial)
{
    return g_param_spec_boolean(text.name, text.nick, text.blurb, initial, text.flags);
}

GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, int initial, int least, int most)
{
    return g_param_spec_int(text.name, text.nick, text.blurb, least, most, initial, text.flags);
}

GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, unsigned initial, unsigned least, unsigned most)
{
    return g_param_spec_uint(text.name, text.nick, text.blurb, least, most, initial, text.flags);
}

GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, double initial, double least, double most)
{
    return g_param_spec_double(text.name, text.nick, text.blurb, least, most, initial, text.flags);
}

GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, const std::string &initial)
{
    return g_param_spec_string(text.name, text.nick, text.blurb, initial.c_str(), text.flags);
}

GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, const std::optional<std::string> &initial)
{
    return g_param_spec_string(text.name, text.nick, text.blurb, initial ? initial->c_str() : nullptr, text.flags);
}

// With a spec for its elements, GObject would refuse an array of whole numbers, as Python makes from [1, 2, 3].
GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, const Numbers &)
{
    return gst_param_spec_array(text.name, text.nick, text.blurb, nullptr, text.flags);
}

GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, const NumberLists &)
{
    return spec_for(text, Numbers{});
}

GParamSpec *PropertyInstaller::spec_for(const PropertyText &text, const SharedStructure &)
{
    return g_param_spec_boxed(text.name, text.nick, text.blurb, GST_TYPE_STRUCTURE, text.flags);
}

} // namespace gstcl
