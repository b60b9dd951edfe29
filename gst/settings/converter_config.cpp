// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/converter_config.hpp"

#include "support/error.hpp"
#include "support/owned.hpp"

namespace gstcl {
namespace {

[[noreturn]] void refuse(const char *key, const std::string &text, const std::string &expected)
{
    throw Error(Error::Kind::Settings, "converter-config has ", key, "=", text, ". Give it ", expected, ".");
}

} // namespace

bool ConverterConfig::accept(const char *key, const std::string &value)
{
    const auto text = text_of(key);
    if (text && text != value)
        used_.erase(key);
    return text == value;
}

std::vector<std::string> ConverterConfig::unused_keys() const
{
    std::vector<std::string> keys;
    for (int i = 0; structure_ && i < gst_structure_n_fields(structure_); i++)
        if (const char *key = gst_structure_nth_field_name(structure_, i); !used_.contains(key))
            keys.emplace_back(key);
    return keys;
}

std::optional<std::string> ConverterConfig::text_of(const char *key)
{
    const GValue *value = structure_ ? gst_structure_get_value(structure_, key) : nullptr;
    if (!value)
        return std::nullopt;
    used_.insert(key);
    return take_string(gst_value_serialize(value));
}

std::optional<int> ConverterConfig::enum_value(const char *key, GType type)
{
    const auto text = text_of(key);
    if (!text)
        return std::nullopt;
    GValue value = G_VALUE_INIT;
    if (!gst_value_deserialize(g_value_init(&value, type), text->c_str()))
        refuse(key, *text, concat("a value of ", g_type_name(type)));
    return g_value_get_enum(&value);
}

std::optional<double> ConverterConfig::double_value(const char *key, double least, double most)
{
    const auto text = text_of(key);
    if (!text)
        return std::nullopt;
    char *end = nullptr;
    const double parsed = g_ascii_strtod(text->c_str(), &end);
    if (text->empty() || *end != '\0' || !(parsed >= least && parsed <= most))
        refuse(key, *text, take_string(g_strdup_printf("a number from %.10g to %.10g", least, most)));
    return parsed;
}

} // namespace gstcl
