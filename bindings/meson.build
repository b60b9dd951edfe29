# The scanner runs a program that is linked to the library. A cross build can do that only with an emulator, and a
# sanitizer's library cannot be loaded into a program that was built without it.
introspection = get_option('introspection').disable_auto_if(meson.is_cross_build() or get_option('b_sanitize') != 'none')
introspection = introspection.require(get_option('default_library') != 'static',
  error_message: 'a typelib needs the shared library')

typelib = []
gir_scanner = find_program('g-ir-scanner', native: true, required: introspection)
gir_dep = dependency('gobject-introspection-1.0', required: introspection)
if not (gir_scanner.found() and gir_dep.found() and add_languages('c', native: false, required: introspection))
  subdir_done()
endif

typelib = import('gnome').generate_gir(api_library,
  sources: api_header,
  namespace: 'GstOpenCL',
  nsversion: '1.0',
  identifier_prefix: 'GstOpenCL',
  symbol_prefix: 'gst_opencl',
  header: 'gst/opencl/gstopencl.h',
  export_packages: 'gstreamer-opencl-1.0',
  includes: 'Gst-1.0',
  # With these macros OpenCL's header includes the compiler's x86 intrinsics, which the scanner cannot parse.
  extra_args: ['--quiet', '-U__MMX__', '-U__SSE__', '-U__SSE2__', '-U__AVX__'],
  fatal_warnings: get_option('werror'),
  install: true)

import('python').find_installation().install_sources('gi/overrides/GstOpenCL.py', subdir: 'gi/overrides', pure: true)
