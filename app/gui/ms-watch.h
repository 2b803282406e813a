/* Notices that a run has been rewritten or that a new one has appeared, once its writer has paused.
 *
 * It looks from time to time, off the main thread. File monitors would miss what another machine writes to a
 * shared folder, which is where runs often are. */

#pragma once

#include "model/formats/ms-formats.h"

#include <adwaita.h>

typedef struct MsWatch MsWatch;

/* @fresh is the new run, or NULL if the watched one was rewritten. */
typedef void (*MsWatchFunc) (GtkWidget *owner, const MsSource *fresh);

/* Both rest while @owner is out of sight. It is not referenced, and must free the watch before it goes. */
MsWatch *ms_watch_new_for_run (const MsSource *source, const MsRun *run, MsWatchFunc tell, GtkWidget *owner);
MsWatch *
ms_watch_new_for_list (const char *path, const GPtrArray *sources, MsWatchFunc tell, GtkWidget *owner);
void ms_watch_free (MsWatch *self);
