/* A slice on its way into a lane, and the packing of slices that overlap into rows. */

#pragma once

#include "model/core/ms-base.h"

typedef struct
{
  gint64 start, end; /* ticks; end >= start. A slice of no length is drawn as an instant */
  guint32 name;      /* in the timeline's names */
  guint32 item;      /* unique in the timeline; the format decides what it stands for */
  guint32 row;       /* of its lane, from the top */
  guint32 lead;      /* ticks of preparation with which it begins, drawn paler */
} MsSlice;

/* Sorts by start, then longer first, keeping the order of equals: parents come before their children. */
void ms_slices_sort (MsSlice *slices, guint32 count);

/* Gives each of @slices, which are in order of start, the lowest row whose last slice has ended by then. */
void ms_slices_pack (MsSlice *slices, guint32 count);
