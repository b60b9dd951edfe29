core_sources += files(
  'kernel_spec.cpp',
)
