// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/gst.h>

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gstcl {

// Reads the keys of converter-config, and remembers which were of use. A key with a wrong value throws.
class ConverterConfig {
public:
    // The structure may be null.
    explicit ConverterConfig(const GstStructure *structure) : structure_(structure) {}

    template <typename Enum>
    std::optional<Enum> choice(const char *key, GType type)
    {
        const auto value = enum_value(key, type);
        return value ? std::optional(static_cast<Enum>(*value)) : std::nullopt;
    }

    template <typename Number>
    std::optional<Number> number(const char *key, Number least, Number most)
    {
        const auto value = double_value(key, least, most);
        return value ? std::optional(static_cast<Number>(*value)) : std::nullopt;
    }

    // Returns whether the key has this value. With any other value it counts as unused, and so is warned of.
    bool accept(const char *key, const std::string &value);
    std::vector<std::string> unused_keys() const;

private:
    std::optional<std::string> text_of(const char *key);
    std::optional<int> enum_value(const char *key, GType type);
    std::optional<double> double_value(const char *key, double least, double most);

    const GstStructure *structure_;
    std::set<std::string, std::less<>> used_;
};

} // namespace gstcl
