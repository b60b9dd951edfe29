// SPDX-License-Identifier: LGPL-2.1-or-later
//
// A C++ exception passes through libstdc++ and through every library that has destructors to run on its way, and all
// of them must call the same unwinder. Linux has two, libgcc_s and libunwind, and each library is bound to whichever
// comes first in the process at the time that it is loaded. Debian's and Ubuntu's libgstreamer bring libunwind. So if a
// Python program imports OpenCV before GStreamer, libstdc++ has libgcc_s, while this plugin and the OpenCL drivers get
// libunwind, and the first exception in any of them aborts the process, even one that would have been caught.
//
// No linker option cures that: a static libstdc++ helps neither the drivers nor a plugin that is linked into an
// application's library. So in such a process, and only there, we redo those few bindings as the dynamic linker would
// have made them earlier. Libraries that neither the plugin nor a driver needs are left alone. The build option
// unwinder-repair turns all of this off.
#pragma once

namespace gstcl {

// Whether a library that is loaded now gets another unwinder than libstdc++ has.
bool unwinders_differ();

// Binds a loaded library, and the C++ libraries that it needs, to libstdc++'s unwinder. `library` comes from dlopen().
void bind_to_unwinder_of_libstdcxx(void *library);

// If the unwinders differ, binds the library that holds this code in the same way. Call it before anything can throw.
void make_own_exceptions_safe();

} // namespace gstcl
