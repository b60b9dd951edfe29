// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <variant>
#include <vector>

namespace gstcl::doctor {

// JSON writes Untried as null.
enum class Answer { No, Yes, Untried };

constexpr Answer answer(bool yes)
{
    return yes ? Answer::Yes : Answer::No;
}

using Value = std::variant<std::string, Answer, long long, double>;
using Record = std::vector<std::pair<const char *, Value>>;

// The doctor's findings, which print as text or as JSON with the same content.
class Report {
public:
    void add_value(const char *key, Value value);
    void add_record(const char *key, Record record);
    void add_list(const char *key, std::vector<Record> records);

    std::string text() const;
    std::string json() const;

private:
    std::vector<std::pair<const char *, std::variant<Value, Record, std::vector<Record>>>> entries_;
};

} // namespace gstcl::doctor
