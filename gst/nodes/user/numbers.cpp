// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/numbers.hpp"

#include "support/text.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <limits>

namespace gstcl {

struct NumberType::Scalar {
    const char *name;
    size_t size;
    // Returns false if the number does not fit.
    bool (*store)(double number, uint8_t *to);
};

namespace {

template <typename Type>
constexpr NumberType::Scalar scalar_for(const char *name)
{
    const auto store = [](double number, uint8_t *to) {
        using Limits = std::numeric_limits<Type>;
        if (Limits::is_integer && !(number == std::floor(number) && number >= static_cast<double>(Limits::lowest()) &&
                                    number < std::ldexp(1.0, Limits::digits)))
            return false;
        const auto value = static_cast<Type>(number);
        std::memcpy(to, &value, sizeof value);
        return true;
    };
    return {name, sizeof(Type), store};
}

constexpr std::array scalar_types = {scalar_for<int8_t>("char"),   scalar_for<uint8_t>("uchar"),
                                     scalar_for<int16_t>("short"), scalar_for<uint16_t>("ushort"),
                                     scalar_for<int32_t>("int"),   scalar_for<uint32_t>("uint"),
                                     scalar_for<int64_t>("long"),  scalar_for<uint64_t>("ulong"),
                                     scalar_for<float>("float"),   scalar_for<double>("double")};

bool collect_numbers(const GValue *value, std::vector<double> &numbers)
{
    if (GST_VALUE_HOLDS_ARRAY(value)) {
        for (guint i = 0; i < gst_value_array_get_size(value); i++)
            if (!collect_numbers(gst_value_array_get_value(value, i), numbers))
                return false;
    } else if (G_VALUE_HOLDS_BOOLEAN(value)) {
        numbers.push_back(g_value_get_boolean(value));
    } else {
        GValue number = G_VALUE_INIT;
        if (!g_value_transform(value, g_value_init(&number, G_TYPE_DOUBLE)))
            return false;
        numbers.push_back(g_value_get_double(&number));
    }
    return true;
}

} // namespace

std::optional<NumberType> NumberType::named(const std::string &name)
{
    for (const Scalar &scalar : scalar_types)
        for (const int count : {1, 2, 3, 4, 8, 16})
            if (name == (count == 1 ? scalar.name : concat(scalar.name, count)))
                return NumberType{&scalar, count};
    return std::nullopt;
}

const char *NumberType::scalar_name() const
{
    return scalar->name;
}

size_t NumberType::size() const
{
    return scalar->size * (count == 3 ? 4 : count);
}

Bytes NumberType::pack(const GValue *value) const
{
    std::vector<double> numbers;
    if (!collect_numbers(value, numbers) || numbers.size() % count != 0)
        return {};
    Bytes bytes(numbers.size() / count * size());
    for (size_t i = 0; i < numbers.size(); i++)
        if (!scalar->store(numbers[i], &bytes[i / count * size() + i % count * scalar->size]))
            return {};
    return bytes;
}

} // namespace gstcl
