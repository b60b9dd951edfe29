// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/properties.hpp"

#include <stdexcept>

namespace gstcl {
namespace {

std::shared_ptr<GValue> new_value(GType type)
{
    std::shared_ptr<GValue> value(new GValue(), [](GValue *owned) {
        g_value_unset(owned);
        delete owned;
    });
    g_value_init(value.get(), type);
    return value;
}

std::vector<GParamSpec *> specs_of(GObjectClass *klass)
{
    guint count = 0;
    GParamSpec **specs = g_object_class_list_properties(klass, &count);
    std::vector<GParamSpec *> list(specs, specs + count);
    g_free(specs);
    return list;
}

} // namespace

Properties::Properties(GObjectClass *klass)
{
    for (GParamSpec *spec : specs_of(klass)) {
        const auto initial = new_value(spec->value_type);
        g_param_value_set_default(spec, initial.get());
        // An array's spec has no default of its own.
        if (GST_IS_PARAM_SPEC_ARRAY_LIST(spec))
            for (int i = 0; i < 3; i++)
                gst_value_array_append_value(
                    initial.get(), g_param_spec_get_default_value(GST_PARAM_SPEC_ARRAY_LIST(spec)->element_spec));
        values_[spec->name] = initial;
    }
}

std::shared_ptr<const Properties> Properties::with(const std::string &name, const GValue *value) const
{
    auto changed = std::make_shared<Properties>(*this);
    changed->set(name, value);
    return changed;
}

void Properties::set(const std::string &name, const GValue *value)
{
    const auto copy = new_value(G_VALUE_TYPE(value));
    g_value_copy(value, copy.get());
    values_[name] = copy;
}

bool Properties::holds(std::string_view name, const GValue *candidate) const
{
    // gst_value_compare() takes no null structure.
    return has(name) && !G_VALUE_HOLDS_BOXED(candidate) && gst_value_compare(value(name), candidate) == GST_VALUE_EQUAL;
}

const GValue *Properties::value(std::string_view name) const
{
    const auto found = values_.find(name);
    if (found == values_.end())
        throw std::logic_error("The element has no property " + std::string(name));
    return found->second.get();
}

std::string Properties::text(std::string_view name) const
{
    const char *held = g_value_get_string(value(name));
    return held ? held : "";
}

std::vector<double> Properties::numbers(std::string_view name) const
{
    const GValue *array = value(name);
    std::vector<double> list(gst_value_array_get_size(array));
    for (size_t i = 0; i < list.size(); i++)
        list[i] = g_value_get_double(gst_value_array_get_value(array, i));
    return list;
}

void install(GObjectClass *klass, std::initializer_list<GParamSpec *> specs)
{
    // Values are kept by name, so the numbers need only differ.
    guint id = specs_of(klass).size();
    for (GParamSpec *spec : specs)
        g_object_class_install_property(klass, ++id, spec);
}

GParamSpec *triple_spec(const char *name, const char *nick, const char *blurb, double initial)
{
    GParamSpec *element =
        g_param_spec_double("value", "Value", "One channel's value", -G_MAXDOUBLE, G_MAXDOUBLE, initial, set_any_time);
    return gst_param_spec_array(name, nick, blurb, element, set_any_time);
}

GType enum_type(const char *name, std::initializer_list<Choice> choices)
{
    // GObject initialises one class at a time, and only that calls this.
    if (const GType known = g_type_from_name(name))
        return known;
    GEnumValue *values = g_new0(GEnumValue, choices.size() + 1);
    int count = 0;
    for (const Choice &choice : choices) {
        values[count] = {count, choice.description, choice.nick};
        count++;
    }
    const GType type = g_enum_register_static(name, values);
    gst_type_mark_as_plugin_api(type, GstPluginAPIFlags{});
    return type;
}

} // namespace gstcl
