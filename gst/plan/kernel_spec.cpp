// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/kernel_spec.hpp"

#include "image/frame_layout.hpp"
#include "opencl/binary_cache.hpp"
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

Resource Tables::finish()
{
    // The executor reuses a buffer only for the same size, and a moving zoom changes the tables a little each frame.
    constexpr size_t step = 256;
    words_.resize(round_up(words_.size() + 1, step));
    return Resource::copy_of(std::move(words_));
}

GeneratedText::GeneratedText(std::string text) : text(std::move(text)), digest(BinaryCache::key_of({this->text})) {}

KernelSpec::KernelSpec(const cl::Program &program, const std::string &name)
    : program_(program), given_name_(name), signature_(name)
{
    sign(reinterpret_cast<intptr_t>(program()));
}

void KernelSpec::include(const KernelFile &file)
{
    files_.push_back({&file, operation_});
    sign(reinterpret_cast<intptr_t>(&file));
}

void KernelSpec::include(std::shared_ptr<const GeneratedText> text)
{
    signature_ += text->digest;
    files_.push_back({nullptr, no_operation, std::move(text)});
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

void KernelSpec::memory(std::string_view type, std::string_view name, Argument memory)
{
    values_.push_back({type, name, operation_, std::move(memory)});
    // A kernel's parameters are part of its code, even those that it does not use.
    signature_.append(type).append(name);
}

void KernelSpec::slot_value(std::string_view name, const std::vector<Int4> &values, bool batch, Tables &tables)
{
    value(name, batch ? Int4{tables.add(values)} : values.front());
}

void KernelSpec::append(const KernelSpec &later)
{
    files_.insert(files_.end(), later.files_.begin(), later.files_.end());
    definitions_.insert(definitions_.end(), later.definitions_.begin(), later.definitions_.end());
    formats_.insert(formats_.end(), later.formats_.begin(), later.formats_.end());
    values_.insert(values_.end(), later.values_.begin(), later.values_.end());
    operations_ = later.operations_;
    signature_ += later.signature_;
}

std::string KernelSpec::kernel_name() const
{
    if (program_())
        return given_name_;
    // The last file has the kernel function.
    const auto last = std::find_if(files_.rbegin(), files_.rend(), [](const File &file) { return file.file; });
    return concat("gstcl_", last->file->stem, "_kernel");
}

size_t KernelSpec::argument_bytes(size_t pointer_bytes) const
{
    size_t total = 0;
    for (const Value &value : values_) {
        const auto *number = std::get_if<Number>(&value.argument);
        const size_t size = number ? number->size : pointer_bytes;
        total = round_up(total, size) + size;
    }
    return total;
}

void KernelSpec::sign(intptr_t number)
{
    signature_.append(reinterpret_cast<const char *>(&number), sizeof number);
}

} // namespace gstcl
