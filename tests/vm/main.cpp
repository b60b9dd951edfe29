// SPDX-License-Identifier: LGPL-2.1-or-later
// The tests that need the guest's devices. The script `suite` starts them there.
#include "vm/suites.hpp"

#include <dlfcn.h>

static Suite *guest_suite()
{
    // Each test is forked from this process, and so need not link PoCL's compiler again.
    dlopen("libpocl.so.2", RTLD_LAZY);

    Suite *suite = suite_create("guest");
    const std::pair<const char *, void (*)(TCase *)> cases[] = {
        {"zero-copy", guest::add_zero_copy_tests},
        {"television", guest::add_television_tests},
        {"two-cameras", guest::add_two_camera_tests},
        {"live-changes", guest::add_live_change_tests},
        {"fences", guest::add_fence_tests},
        {"cpu-access", guest::add_cpu_access_tests},
        {"heaps", guest::add_heap_tests},
        {"producers", guest::add_producer_tests},
        {"restarts", guest::add_restart_tests},
        {"tracer", guest::add_tracer_tests},
#if GST_CHECK_VERSION(1, 26, 0)
        {"dma-drm", guest::add_dma_drm_tests},
#endif
    };
    for (const auto &[name, add_tests] : cases) {
        TCase *tests = tcase_create(name);
        add_tests(tests);
        suite_add_tcase(suite, tests);
    }
    return suite;
}

GST_CHECK_MAIN(guest)
