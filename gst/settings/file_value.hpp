// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "settings/properties.hpp"

#include <functional>
#include <istream>
#include <mutex>

namespace gstcl {

// Opens the file that a property names, and puts the property and the path before the text of any Error from `read`.
void read_property_file(const char *property, const std::string &path, const char *extension,
                        const std::function<void(std::istream &)> &read);

// The value of a property that names a file. The file is read once, when it is first needed, and again each time the
// property is set.
template <typename Contents>
class FileValue : public std::string {
public:
    FileValue() = default;
    explicit FileValue(const std::string &path)
        : std::string(path), read_(path.empty() ? nullptr : std::make_shared<Read>())
    {
    }

    // Null for no file. Throws if it cannot be read or parsed.
    std::shared_ptr<const Contents> contents(const char *property, const char *extension,
                                             Contents (*parse)(std::istream &)) const
    {
        if (!read_)
            return nullptr;
        const std::lock_guard lock(read_->mutex);
        if (!read_->contents)
            read_property_file(property, *this, extension, [&](std::istream &file) {
                read_->contents = std::make_shared<const Contents>(parse(file));
            });
        return read_->contents;
    }

    bool operator==(const FileValue &other) const { return read_ == other.read_; }

private:
    struct Read {
        std::mutex mutex;
        std::shared_ptr<const Contents> contents;
    };

    std::shared_ptr<Read> read_;
};

template <typename Contents>
void from_value(const GValue *value, FileValue<Contents> &member)
{
    std::string path;
    from_value(value, path);
    member = FileValue<Contents>(path);
}

} // namespace gstcl
