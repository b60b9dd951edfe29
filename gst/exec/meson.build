core_sources += files(
  'executor.cpp',
  'format_macros.cpp',
  'kernel_choice.cpp',
  'kernel_picker.cpp',
  'program_text.cpp',
  'resource_buffers.cpp',
  'self_test.cpp',
)
