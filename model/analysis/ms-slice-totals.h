/* Sums over the slices of any timeline. */

#pragma once

#include "model/core/ms-run.h"

/* Totals by name the slices of the lanes flagged in @lanes, clipped to [@from, @until]. */
MsTable *ms_total_range (const MsTimeline *timeline,
                         const guint8 *lanes,
                         gint64 from,
                         gint64 until,
                         MsJob *job,
                         GError **error);

/* Describes a name or a family: how often and how long it ran, and its longest slices. */
MsReport *ms_describe_name (MsRun *run, MsRef name, MsJob *job, GError **error);
