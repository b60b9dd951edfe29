subdir('faults')
