kernel_files += files('copy.cl')
