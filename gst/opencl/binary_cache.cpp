// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/binary_cache.hpp"

#include "dmabuf/fd.hpp"
#include "support/log.hpp"
#include "support/owned.hpp"
#include "support/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

namespace gstcl {
namespace {

constexpr std::string_view magic = "gst-opencl program 1\n";
constexpr size_t digest_length = 64;

std::string_view as_text(const Binary &binary)
{
    return {reinterpret_cast<const char *>(binary.data()), binary.size()};
}

// On a CPU device a binary is code that runs in this process, so no other user may be able to change it.
bool is_private(const struct stat &status)
{
    return (status.st_uid == geteuid() || status.st_uid == 0) && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

Fd open_private_folder(const std::string &path)
{
    Fd folder(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    struct stat status = {};
    if (!folder || fstat(folder.get(), &status) != 0)
        return {};
    if (is_private(status))
        return folder;
    GST_WARNING("not using the program cache %s: another user could write to it; chmod go-w it", path.c_str());
    return {};
}

// The folder may also hold files of the user's own, which must not be removed. A name with more after ".bin" is the
// temporary file of a write that was cut short.
bool is_ours(const std::string &name)
{
    return name.find_first_not_of("0123456789abcdef") == digest_length && name.compare(digest_length, 4, ".bin") == 0;
}

} // namespace

BinaryCache::BinaryCache(std::string folder, uint64_t capacity) : folder_(std::move(folder)), capacity_(capacity) {}

std::string BinaryCache::default_folder()
{
    const char *chosen = g_getenv("GST_OPENCL_CACHE_DIR");
    return chosen ? chosen : concat(g_get_user_cache_dir(), "/gst-opencl");
}

std::string BinaryCache::key_of(const std::vector<std::string_view> &inputs)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    for (const std::string_view input : inputs) {
        const std::string length = concat(input.size(), ":");
        for (const std::string_view part : {std::string_view(length), input})
            g_checksum_update(checksum, reinterpret_cast<const guchar *>(part.data()), part.size());
    }
    return g_checksum_get_string(checksum);
}

std::string BinaryCache::encode(const std::string &key, const Binary &binary)
{
    return concat(magic, key_of({key, as_text(binary)}), as_text(binary));
}

std::optional<Binary> BinaryCache::decode(const std::string &key, std::string_view file)
{
    if (!file.starts_with(magic) || file.size() <= magic.size() + digest_length)
        return std::nullopt;
    const std::string_view binary = file.substr(magic.size() + digest_length);
    if (file.substr(magic.size(), digest_length) != key_of({key, binary}))
        return std::nullopt;
    return Binary(binary.begin(), binary.end());
}

std::string BinaryCache::fault() const
{
    if (folder_.empty() || is_writable())
        return "";
    const std::string start = concat("Kernels are compiled at every start, because the program cache ", folder_);
    struct stat status = {};
    if (stat(folder_.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && !is_private(status))
        return concat(start,
                      " could be changed by another user. Make it this user's or root's, and run chmod go-w on it.");
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error))
        if (is_ours(entry->path().filename()))
            return "";
    return concat(start, " cannot be written. Set GST_OPENCL_CACHE_DIR to a folder of this user's own, or to nothing.");
}

bool BinaryCache::is_writable() const
{
    if (folder_.empty())
        return false;
    if (g_mkdir_with_parents(folder_.c_str(), 0700) != 0 ||
        faccessat(AT_FDCWD, folder_.c_str(), W_OK, AT_EACCESS) != 0) {
        GST_WARNING("cannot write to the program cache %s: %s; set GST_OPENCL_CACHE_DIR", folder_.c_str(),
                    g_strerror(errno));
        return false;
    }
    return static_cast<bool>(open_private_folder(folder_));
}

std::optional<Binary> BinaryCache::load(const std::string &key) const
{
    // The checks are made on the open descriptors and not on paths, so that nobody can swap a file in between.
    const Fd folder = open_private_folder(folder_);
    const Fd file(folder ? openat(folder.get(), (key + ".bin").c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)
                         : -1);
    struct stat status = {};
    if (!file || fstat(file.get(), &status) != 0)
        return std::nullopt;
    if (!S_ISREG(status.st_mode) || !is_private(status) || static_cast<uint64_t>(status.st_size) > capacity_) {
        GST_WARNING("not loading %s: it is no plain, private file of a likely size", path_of(key).c_str());
        return std::nullopt;
    }
    std::string contents(status.st_size, '\0');
    contents.resize(std::max<ssize_t>(0, read(file.get(), contents.data(), contents.size())));
    auto binary = decode(key, contents);
    if (binary)
        futimens(file.get(), nullptr); // The least recently used go first.
    else
        GST_WARNING("not loading %s: it is damaged or foreign", path_of(key).c_str());
    return binary;
}

void BinaryCache::store(const std::string &key, const Binary &binary) const
{
    const std::string contents = encode(key, binary);
    // GLib would give the new file the permissions of the old one, and those may be why the old one was refused.
    unlink(path_of(key).c_str());
    GError *error = nullptr;
    if (!g_file_set_contents_full(path_of(key).c_str(), contents.data(), contents.size(),
                                  G_FILE_SET_CONTENTS_CONSISTENT, 0600, &error))
        GST_WARNING("cannot write to the program cache: %s", Owned<GError>(error)->message);
    trim();
}

std::string BinaryCache::path_of(const std::string &key) const
{
    return concat(folder_, "/", key, ".bin");
}

void BinaryCache::trim() const
{
    namespace fs = std::filesystem;
    std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> files;
    std::error_code error;
    for (fs::directory_iterator entry(folder_, error), end; !error && entry != end; entry.increment(error)) {
        std::error_code vanished;
        const uint64_t size = entry->file_size(vanished);
        if (!vanished && is_ours(entry->path().filename()))
            files.emplace_back(entry->last_write_time(vanished), size, entry->path());
    }
    std::sort(files.rbegin(), files.rend());
    uint64_t total = 0;
    for (const auto &[time, size, path] : files)
        if ((total += size) > capacity_)
            fs::remove(path, error);
}

} // namespace gstcl
