// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gstcl {

using Binary = std::vector<unsigned char>;

// Compiled programs on disk. It is disposable: whatever goes wrong with it is logged and costs only a build.
class BinaryCache {
public:
    static constexpr uint64_t default_capacity = 64 << 20;

    // An empty folder turns the cache off.
    explicit BinaryCache(std::string folder, uint64_t capacity = default_capacity);
    static std::string default_folder();

    // A key is the SHA-256 of everything that the binary depends on.
    static std::string key_of(const std::vector<std::string_view> &inputs);

    // Why every start has to compile, and the remedy. Empty if the cache works, is off, or is read-only and was filled.
    std::string fault() const;
    bool is_writable() const;
    std::optional<Binary> load(const std::string &key) const;
    void store(const std::string &key, const Binary &binary) const;

    // A file is a magic line, the SHA-256 of the key and the binary, and the binary. Drivers may abort on a damaged
    // one.
    static std::string encode(const std::string &key, const Binary &binary);
    static std::optional<Binary> decode(const std::string &key, std::string_view file);

private:
    std::string path_of(const std::string &key) const;
    void trim() const;

    std::string folder_;
    uint64_t capacity_;
};

} // namespace gstcl
