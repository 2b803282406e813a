subdir('simpler')
