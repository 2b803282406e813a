/* A map whose cells lead to groups of lanes, of which the user picks some.
 *
 * Signal: "picked" (GHashTable *) with a new set of the groups' ids, or NULL for none. */

#pragma once

#include "model/core/ms-run.h"
#include "widgets/ms-canvas.h"

#define MS_TYPE_MAP_VIEW (ms_map_view_get_type ())
G_DECLARE_FINAL_TYPE (MsMapView, ms_map_view, MS, MAP_VIEW, MsCanvas)

/* Takes @grid, a map of @run, whose values @measure names. If @grid is NULL, @measure says why. */
void ms_map_view_set_map (MsMapView *self, MsRun *run, MsGrid *grid, const char *measure);

/* @ids may be NULL. */
void ms_map_view_set_chosen (MsMapView *self, GHashTable *ids);
