/* Chooses the host spans that belong with a merge: each rank's run, and the scheduler's work for it. */

#include "model/formats/simpler-ranks/ms-ranks.h"

typedef struct
{
  const MsRanks *ranks;
  const MsHostLog *log;
  guint8 *chosen;
  gint64 start, end; /* the hull of the chosen spans */
  MsIdMap rank_pids, parent_pids;
} Choice;

const MsRank *
ms_ranks_find_pid (const MsRanks *self, guint32 pid)
{
  for (guint i = 0; self->is_placed && i < self->n_ranks; i++)
    if (self->ranks[i].placement.pid == pid)
      return &self->ranks[i];
  return NULL;
}

static void
choose (Choice *self, guint32 index)
{
  self->chosen[index] = TRUE;
  self->start = MIN (self->start, self->log->spans[index].ts);
  self->end = MAX (self->end, self->log->spans[index].ts + self->log->spans[index].dur);
}

static gboolean
is_eligible (const Choice *self, const MsHostSpan *span, gboolean node_only)
{
  return span->family != MS_FAMILY_CHIP && !span->on_device
         && ms_id_map_lookup (&self->rank_pids, ms_host_get_pid (self->log, span)) == MS_NONE
         && (!node_only || g_str_has_prefix (ms_host_get_name (self->log, span), "node."));
}

static gboolean
overlaps (const MsHostSpan *span, gint64 start, gint64 end)
{
  return span->ts < end && start < span->ts + span->dur;
}

/* Returns whether every rank's parent task has a span. */
static gboolean
choose_by_parent (Choice *self)
{
  const MsRanks *ranks = self->ranks;
  g_autofree guint8 *matched = g_new0 (guint8, ranks->n_ranks);

  for (int pass = 0; pass < 2; pass++)
    for (guint32 i = 0; i < self->log->n_spans; i++)
      {
        const MsHostSpan *span = &self->log->spans[i];
        guint32 pid = ms_host_get_pid (self->log, span);
        gint64 run_id, slot = 0;

        if (!is_eligible (self, span, TRUE) || !ms_host_get_integer (self->log, span, "run_id", &run_id)
            || ms_host_get_integer (self->log, span, "task_slot", &slot) != (pass == 0))
          continue;
        for (guint k = 0; k < ranks->n_ranks; k++)
          if (ranks->ranks[k].folder->run_id == run_id
              && (pass == 0 ? ranks->ranks[k].folder->task_slot == slot
                            : ms_id_map_lookup (&self->parent_pids, pid) != MS_NONE))
            {
              choose (self, i);
              matched[k] |= pass == 0;
              ms_id_map_number (&self->parent_pids, pid);
            }
      }
  return memchr (matched, 0, ranks->n_ranks) == NULL;
}

static void
choose_by_time (Choice *self)
{
  gint64 start = self->start, end = self->end;

  for (guint32 call = 0; call < self->log->n_calls; call++)
    {
      gboolean touches = FALSE;

      MS_BUCKET_FOREACH (i, &self->log->spans_by_call, call)
        touches |=
            is_eligible (self, &self->log->spans[i], FALSE) && overlaps (&self->log->spans[i], start, end);
      if (!touches || self->log->calls[call].inv == 0)
        continue;
      MS_BUCKET_FOREACH (i, &self->log->spans_by_call, call)
        if (is_eligible (self, &self->log->spans[i], FALSE))
          choose (self, i);
    }
}

/* The spans of no call, such as the scheduler's loop. */
static void
choose_background (Choice *self, gboolean has_sidecars)
{
  gint64 start = self->start, end = self->end;

  for (guint32 i = 0; i < self->log->n_spans; i++)
    {
      const MsHostSpan *span = &self->log->spans[i];

      if (self->log->calls[span->call].inv == 0 && is_eligible (self, span, has_sidecars)
          && overlaps (span, start, end)
          && (!has_sidecars
              || ms_id_map_lookup (&self->parent_pids, ms_host_get_pid (self->log, span)) != MS_NONE))
        choose (self, i);
    }
}

void
ms_ranks_choose_spans (MsRanks *self, GPtrArray *notices)
{
  g_autofree guint8 *chosen = g_new0 (guint8, self->log->n_spans + 1);
  Choice choice = { self, self->log, chosen, G_MAXINT64, G_MININT64 };
  gboolean has_sidecars = self->ranks[0].folder->sidecar != NULL;

  for (guint k = 0; k < self->n_ranks; k++)
    {
      ms_id_map_number (&choice.rank_pids, self->ranks[k].placement.pid);
      MS_BUCKET_FOREACH (i, &self->log->spans_by_call, self->ranks[k].window->call)
        if (!self->log->spans[i].on_device)
          choose (&choice, i);
    }
  self->parent_status = has_sidecars ? "present" : "unknown";
  if (!has_sidecars)
    choose_by_time (&choice);
  else if (!choose_by_parent (&choice))
    {
      self->parent_status = "missing";
      ms_warn (notices, _ ("The logs lack the scheduler’s spans for this dispatch."));
    }
  choose_background (&choice, has_sidecars);
  self->origin = choice.start;
  self->lanes = ms_host_lanes_new (self->log, chosen);
  ms_id_map_clear (&choice.rank_pids);
  ms_id_map_clear (&choice.parent_pids);
}
