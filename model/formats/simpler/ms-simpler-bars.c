/* What each bar of a capture's timeline is: its number, extent, label and task. */

#include "model/core/ms-text.h"
#include "model/formats/simpler/ms-simpler-private.h"

#include <math.h>

#define MIN_MARKER_SECONDS 2e-8

/* Bars are numbered kind after kind. */
static inline guint32
get_first_item (const MsSimpler *self, MsBarKind kind)
{
  return (kind > MS_BAR_WORKER ? self->capture->n_rows : 0)
         + (kind > MS_BAR_SCHEDULED ? self->capture->n_rows : 0)
         + (kind > MS_BAR_PHASE ? self->capture->n_phases : 0) + (kind > MS_BAR_MARKER ? self->n_markers : 0);
}

guint32
ms_simpler_get_item (const MsSimpler *self, MsBarKind kind, guint32 index)
{
  return index + get_first_item (self, kind);
}

MsBar
ms_simpler_get_bar (const MsSimpler *self, guint32 item)
{
  MsBarKind kind = 0;

  while (kind < MS_BAR_EXPANSION && item >= get_first_item (self, kind + 1))
    kind++;
  return (MsBar){ kind, item - get_first_item (self, kind) };
}

/* Unless the clocks are aligned, the host's records are laid to end where the device's begin. */
static gint64
place_host_time (const MsCapture *capture, gint64 nanoseconds)
{
  double ticks = (double) (MAX (nanoseconds, 0) - capture->host_zero) * capture->clock.rate / 1e9;

  return (gint64) floor (CLAMP (ticks, -(double) MS_MAX_TICK / 2, (double) MS_MAX_TICK / 2));
}

static MsSlice
get_phase_slice (const MsCapture *capture, const MsPhase *phase)
{
  if (ms_track_is_host (&capture->tracks[phase->track]))
    return (MsSlice){ .start = place_host_time (capture, phase->start),
                      .end = place_host_time (capture, phase->end) };
  return (MsSlice){ .start = MAX (phase->start, 0), .end = MAX (phase->end, 0) };
}

MsSlice
ms_simpler_get_slice (const MsSimpler *self, MsBar bar)
{
  const MsCapture *capture = self->capture;
  MsSlice slice = { 0 };

  /* A stamp that was never taken lies before the axis, and is drawn at its start. */
  if (bar.kind == MS_BAR_WORKER || bar.kind == MS_BAR_SCHEDULED)
    {
      const MsRow *row = &capture->rows[bar.index];

      slice.start = MAX (bar.kind == MS_BAR_WORKER ? MIN (row->receive, row->start) : row->dispatch, 0);
      slice.end = MAX (bar.kind == MS_BAR_WORKER ? row->end : row->finish, 0);
      slice.lead = bar.kind == MS_BAR_WORKER ? (guint32) CLAMP (row->start - slice.start, 0, G_MAXUINT32) : 0;
      slice.name = ms_simpler_get_function (self, bar.index)->name;
    }
  else if (bar.kind == MS_BAR_PHASE)
    {
      slice = get_phase_slice (capture, &capture->phases[bar.index]);
      slice.name = self->phase_names[capture->phases[bar.index].kind];
    }
  else if (bar.kind == MS_BAR_MARKER)
    {
      const MsPhase *phase = &capture->phases[self->markers[bar.index].phase];

      slice = get_phase_slice (capture, phase);
      slice.end =
          MAX (slice.end, slice.start + (gint64) floor (capture->clock.rate * MIN_MARKER_SECONDS + 0.5));
      slice.name = self->markers[bar.index].name;
    }
  else
    {
      slice.start = MAX (self->expansions[bar.index].start, 0);
      slice.end = MAX (self->expansions[bar.index].end, slice.start);
      slice.name = self->expansion_name;
    }
  slice.item = ms_simpler_get_item (self, bar.kind, bar.index);
  return slice;
}

guint32
ms_simpler_get_bar_task (const MsSimpler *self, MsBar bar)
{
  if (bar.kind == MS_BAR_WORKER || bar.kind == MS_BAR_SCHEDULED)
    return self->row_links[bar.index].task;
  if (bar.kind == MS_BAR_MARKER)
    return self->markers[bar.index].task;
  if (bar.kind == MS_BAR_EXPANSION)
    return ms_simpler_find_task (self, self->expansions[bar.index].run, self->expansions[bar.index].id);

  const MsPhase *phase = &self->capture->phases[bar.index];

  return phase->flags & MS_PHASE_HAS_TASK ? ms_simpler_find_task (self, phase->run, phase->task_id) : MS_NONE;
}

static void
append_task (GString *out, const MsSimpler *self, guint64 id)
{
  ms_task_id_append_label (g_string_append_c (out, '('), self->runtime, id);
  g_string_append_c (out, ')');
}

static void
append_number (GString *out, gint64 number)
{
  ms_append_int (g_string_append_c (out, '('), number);
  g_string_append_c (out, ')');
}

static gboolean
mentions_spmd (const char *name)
{
  for (; *name != '\0'; name++)
    if ((*name | 0x20) == 's' && g_ascii_strncasecmp (name, "spmd", strlen ("spmd")) == 0)
      return TRUE;
  return FALSE;
}

static void
append_kernel_label (GString *out, const MsSimpler *self, const char *name, guint64 id, gboolean spmd)
{
  g_string_append (out, name);
  if (spmd && !mentions_spmd (name))
    g_string_append (out, "_spmd");
  append_task (out, self, id);
}

static void
append_phase_label (GString *out, const MsSimpler *self, const MsPhase *phase)
{
  static const char *const aicore_names[MS_N_WORK_PHASES] = {
    [MS_PHASE_COMPLETE] = "Completion",    [MS_PHASE_RESOLVE] = "Resolve",
    [MS_PHASE_STATE_PROBE] = "StateProbe", [MS_PHASE_DISPATCH] = "Dispatch",
    [MS_PHASE_WORKSTEAL] = "Worksteal",    [MS_PHASE_REFILL] = "Refill",
  };
  const MsTrack *track = &self->capture->tracks[phase->track];
  const char *name = track->scheduler == MS_SCHEDULER_AICORE && phase->kind < MS_N_WORK_PHASES
                         ? aicore_names[phase->kind]
                         : NULL;

  g_string_append (out, name != NULL ? name : ms_string_pool_get (self->capture->words, phase->kind));
  if (track->scheduler == MS_SCHEDULER_AICPU)
    append_number (out, phase->tasks_processed);
  else if (phase->flags & MS_PHASE_HAS_TASK)
    append_task (out, self, phase->task_id);
  else if (track->kind == MS_TRACK_ORCHESTRATOR || track->kind == MS_TRACK_HOST_ORCHESTRATOR)
    append_number (out, phase->number);
}

static void
append_bar_label (GString *out, const MsRun *run, MsBar bar)
{
  const MsSimpler *self = run->records;

  if (bar.kind == MS_BAR_PHASE)
    append_phase_label (out, self, &self->capture->phases[bar.index]);
  else if (bar.kind == MS_BAR_MARKER)
    {
      const MsMarker *marker = &self->markers[bar.index];
      const MsPhase *phase = &self->capture->phases[marker->phase];

      append_kernel_label (out, self, ms_string_pool_get (run->names, marker->name), phase->task_id,
                           phase->kind == MS_PHASE_PREDICATED_SKIP && marker->task != MS_NONE
                               && self->tasks[marker->task].spmd);
    }
  else if (bar.kind == MS_BAR_EXPANSION)
    {
      ms_task_id_append_label (g_string_append (out, "GraphExecution("), self->runtime,
                               self->expansions[bar.index].id);
      g_string_append_printf (out, ", %u visible sub-tasks)", self->expansions[bar.index].n_sub_tasks);
    }
  else
    {
      const MsTask *task = &self->tasks[self->row_links[bar.index].task];

      append_kernel_label (out, self,
                           ms_string_pool_get (run->names, ms_simpler_get_function (self, bar.index)->name),
                           task->id, task->spmd);
    }
}

void
ms_simpler_append_label (MsRun *run, MsRef ref, GString *out)
{
  const MsSimpler *self = run->records;

  if (ref.kind == MS_REF_SLICE)
    append_bar_label (out, run, ms_simpler_get_bar (self, ref.index));
  else if (ref.kind == MS_REF_TASK)
    ms_task_id_append_label (out, self->runtime, self->tasks[ref.index].id);
  else if (ref.kind == MS_REF_NODE)
    ms_task_id_append_label (out, self->runtime, self->deps->nodes[ref.index].id);
  else if (ref.kind == MS_REF_EDGE)
    {
      ms_simpler_append_label (run, ms_ref (MS_REF_NODE, self->deps->graph.edges[ref.index].from), out);
      ms_simpler_append_label (run, ms_ref (MS_REF_NODE, self->deps->graph.edges[ref.index].to),
                               g_string_append (out, " -> "));
    }
}
