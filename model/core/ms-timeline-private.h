#pragma once

#include "model/core/ms-timeline.h"

void ms_timeline_measure_occupancy (MsTimeline *self);
