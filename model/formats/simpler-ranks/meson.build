model_sources += files(
  'ms-members.c',
  'ms-placement.c',
  'ms-rank-tree.c',
  'ms-ranks-choices.c',
  'ms-ranks-pair.c',
  'ms-ranks-spans.c',
  'ms-ranks-timeline.c',
  'ms-ranks.c',
)
