// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/kernel_spec.hpp"

#include "image/frame_layout.hpp"
#include "support/error.hpp"
#include "support/rounding.hpp"

namespace gstcl {

int Tables::reserve(size_t count)
{
    const size_t at = words_.size();
    if (at + count > max_frame_bytes / sizeof(uint32_t))
        throw Error(Error::Kind::Settings, "The filter's weights would take more than 2 GiB. Use a narrower method.");
    words_.resize(at + round_up(count, 4));
    return static_cast<int>(at);
}

void KernelSpec::include(const KernelFile &file)
{
    if (has({&file, operation_}))
        return;
    files_.push_back({&file, operation_});
    sign(reinterpret_cast<intptr_t>(&file));
}

void KernelSpec::define(std::string_view name, int value)
{
    definitions_.push_back({name, value, operation_});
    signature_ += name;
    sign(value);
}

void KernelSpec::describe(std::string_view prefix, const PixelFormat &format)
{
    formats_.push_back({prefix, &format});
    // Tensors of one name differ in the order and number of their channels.
    signature_ += format.name;
    for (const Component &component : format.components)
        sign(component.plane << 8 | component.bits[0]);
}

void KernelSpec::slot_value(std::string_view macro, std::string_view name, const std::vector<Int4> &values, bool batch,
                            Tables &tables)
{
    if (batch)
        value(name, tables.add(values));
    else
        value(name, values.front());
    values_.back().slot_macro = macro;
}

void KernelSpec::append(const KernelSpec &later)
{
    for (const File &file : later.files_)
        if (!has(file))
            files_.push_back(file);
    definitions_.insert(definitions_.end(), later.definitions_.begin(), later.definitions_.end());
    formats_.insert(formats_.end(), later.formats_.begin(), later.formats_.end());
    values_.insert(values_.end(), later.values_.begin(), later.values_.end());
    operations_ = later.operations_;
    signature_ += later.signature_;
}

void KernelSpec::sign(intptr_t number)
{
    signature_.append(reinterpret_cast<const char *>(&number), sizeof number);
}

bool KernelSpec::has(const File &file) const
{
    return std::ranges::any_of(
        files_, [&](const File &other) { return other.file == file.file && other.operation == file.operation; });
}

} // namespace gstcl
