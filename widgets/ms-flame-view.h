/* A flame graph. A click zooms to a frame and chooses its name. */

#pragma once

#include "widgets/ms-canvas.h"
#include "widgets/paint/ms-flame-painter.h"

#define MS_TYPE_FLAME_VIEW (ms_flame_view_get_type ())
G_DECLARE_FINAL_TYPE (MsFlameView, ms_flame_view, MS, FLAME_VIEW, MsCanvas)

/* Takes @flame, whose run must outlive the view. Without one that weighs something, @message is shown. */
void ms_flame_view_set_flame (MsFlameView *self, MsFlame *flame, const char *message);
void ms_flame_view_set_root (MsFlameView *self, gboolean at_top, gboolean hidden);

/* Borrows a flag for each name, or NULL. */
void ms_flame_view_set_lit (MsFlameView *self, const guint8 *names);

/* Outlines the frames of @name, which may be MS_NONE. */
void ms_flame_view_set_selection (MsFlameView *self, guint32 name);

/* Brings the widest frame of the selection into view. */
void ms_flame_view_reveal (MsFlameView *self);

/* Goes to the next frame that is lit, widest first, and chooses its name. */
void ms_flame_view_step (MsFlameView *self, gboolean backwards);

const MsFlameScene *ms_flame_view_get_scene (MsFlameView *self);
