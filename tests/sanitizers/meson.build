sanitizers_dir = meson.current_source_dir()

# Mesa leaks from a library that it has unloaded by then, which no suppression can name.
sanitizer_env = {'G_SLICE': 'always-malloc', 'OCL_ICD_VENDORS': 'pocl.icd'}

add_test_setup('asan', timeout_multiplier: 2, env: sanitizer_env + {
  # LLVM gives the thread that first compiles a signal stack of its own, which ASan would try to unmap.
  # GCC 12's __tls_get_addr interceptor takes a block that lies 16 bytes into a page for one with an old glibc's header,
  # and the leak check then crashes on the bounds that it read there.
  'ASAN_OPTIONS': 'allocator_may_return_null=1:use_sigaltstack=0:intercept_tls_get_addr=0',
  # GStreamer's tracer also finds the objects that something still points to. It warns of them at gst_deinit().
  'GST_TRACERS': 'leaks',
  'GST_DEBUG': 'GST_TRACER:7',
  'G_DEBUG': 'fatal-warnings',
  'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + sanitizers_dir / 'lsan.supp',
  # LeakSanitizer finds a leak without the many restarts that make it show otherwise.
  'TEST_RESTARTS': '30',
  'UBSAN_OPTIONS': 'print_stacktrace=1',
})

glib_annotations = shared_module('glib-annotations', 'glib_annotations.cpp',
  dependencies: [gst_dep.partial_dependency(compile_args: true, includes: true), dl_dep],
  override_options: ['b_sanitize=none'])
add_test_setup('tsan', timeout_multiplier: 2, env: sanitizer_env + {
  'LD_PRELOAD': glib_annotations.full_path(),
  'TSAN_OPTIONS': 'halt_on_error=1:suppressions=' + sanitizers_dir / 'tsan.supp',
})
