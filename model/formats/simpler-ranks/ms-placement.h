/* Where a capture lies on the host's clock. The clocks are never calibrated: all that is known is that the
 * device's work happened inside the host span that launched and awaited it. */

#pragma once

#include "model/formats/simpler-host/ms-host-log.h"
#include "model/formats/simpler/ms-capture.h"

#define MS_N_IDENTITY 4

/* A call that launched the device. */
typedef struct
{
  guint32 call;
  const MsHostSpan *runner, *wall, *root; /* the last may be NULL */
  gboolean has_identity;
  gint64 identity[MS_N_IDENTITY]; /* run_id, dispatch_id, slot_id, generation */
} MsHostWindow;

/* Returns an array of MsHostWindow, by pid and inv. */
GArray *ms_host_list_windows (const MsHostLog *log);

/* Whether the window has the identity, and the host_pid, of a sidecar, in the members that the sidecar has.
 */
gboolean ms_host_window_has_identity (const MsHostWindow *self, GHashTable *sidecar);
gboolean ms_host_window_has_pid (const MsHostWindow *self, const MsHostLog *log, GHashTable *sidecar);

/* Empty if @high is 0. */
typedef struct
{
  gint64 low, high;
} MsRange;

/* Whether the window's whole run holds @range, in host nanoseconds. */
gboolean ms_host_window_contains (const MsHostWindow *self, MsRange range);

/* What a capture says of its own place. */
typedef struct
{
  double hz;
  MsRange all, phases[2]; /* raw cycles; the phases are sched and orch */
  MsRange host;           /* host nanoseconds */
  gboolean is_mixed;      /* it has the host's records as well as the device's */
} MsCaptureExtent;

/* Fills @self even when it fails, for want of a frequency or of device records. */
gboolean ms_capture_extent_measure (MsCaptureExtent *self, const MsCapture *capture, GError **error);

/* The nanoseconds of the window that the capture leaves unfilled; infinite if it does not fit. */
double
ms_capture_extent_get_cost (const MsCaptureExtent *self, const MsHostLog *log, const MsHostWindow *window);

/* Times are host nanoseconds. */
typedef struct
{
  gboolean is_saved; /* then only the anchor and its bounds are set */
  guint32 pid;
  guint64 inv;
  gint64 outer_start, outer_duration, launch; /* the last is -1 without a marker */
  gint64 wall, device_extent;
  gint64 low, high, extra_slack; /* the device's zero is from @low to @high, and at most this much later */
  gboolean joins[2];             /* whether sched and orch narrowed the join */
  double residual;
  gint64 anchor_cycles, anchor, anchor_min, anchor_max;
} MsPlacement;

gboolean ms_placement_compute (MsPlacement *self,
                               const MsCaptureExtent *extent,
                               const MsHostLog *log,
                               const MsHostWindow *window,
                               GError **error);

/* The earliest host time of a tick of @capture's timeline. */
gint64 ms_placement_to_host (const MsPlacement *self, const MsCapture *capture, gint64 tick);

/* How much later than drawn the capture may have run. */
static inline gint64
ms_placement_get_slack (const MsPlacement *self)
{
  return self->high - self->low + self->extra_slack;
}

/* Places one mixed capture by its saved mapping or, given @logs or without one, by logs. Those that it reads
 * are added to @inputs. */
gboolean ms_placement_align (MsPlacement *self,
                             const MsCapture *capture,
                             const char *directory,
                             const char *const *logs,
                             GPtrArray *inputs,
                             GPtrArray *notices,
                             MsJob *job,
                             GError **error);
