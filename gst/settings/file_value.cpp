// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/file_value.hpp"

#include "support/error.hpp"

#include <cerrno>
#include <fstream>

namespace gstcl {

void read_property_file(const char *property, const std::string &path, const char *extension,
                        const std::function<void(std::istream &)> &read)
{
    if (g_file_test(path.c_str(), G_FILE_TEST_EXISTS) && !g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR))
        throw Error(Error::Kind::Settings, property, "=", path, " is no ordinary file. Give it a ", extension,
                    " file.");
    std::ifstream file(path, std::ios::binary);
    if (const int cause = errno; !file)
        throw Error(cause == EACCES ? Error::Kind::Denied : Error::Kind::Missing, property, "=", path,
                    " cannot be opened: ", g_strerror(cause), ". Give it a ", extension,
                    " file that this user may read.");
    try {
        read(file);
    } catch (const Error &error) {
        throw Error(error.kind(), property, "=", path, " ", error.what());
    } catch (const std::ios::failure &failure) {
        throw Error(Error::Kind::Settings, property, "=", path, " cannot be read: ", failure.code().message(),
                    ". Check the file and its drive.");
    }
}

} // namespace gstcl
