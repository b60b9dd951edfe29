core_sources += files(
  'code.cpp',
  'declarations.cpp',
  'numbers.cpp',
  'pixel_frames.cpp',
  'program.cpp',
  'program_text.cpp',
  'raw_frames.cpp',
  'runner.cpp',
  'signature.cpp',
  'task.cpp',
  'work_size.cpp',
)
