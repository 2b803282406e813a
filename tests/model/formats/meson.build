subdir('simpler')
subdir('stacks')
subdir('trace-event')
subdir('perfetto')
