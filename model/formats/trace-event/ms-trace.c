/* What a trace says of itself, and its call tree. */

#include "model/core/ms-text.h"
#include "model/formats/trace-event/ms-trace-private.h"

void
ms_trace_free (gpointer records)
{
  MsTrace *self = records;

  ms_string_pool_free (self->strings);
  g_free (self->items);
  g_free (self->tracks);
  g_free (self->processes);
  g_free (self->samples);
  g_free (self->arrows);
  ms_buckets_clear (&self->slices_by_track);
  ms_buckets_clear (&self->arrows_from);
  ms_buckets_clear (&self->arrows_to);
  g_string_free (self->properties, TRUE);
  g_string_free (self->args, TRUE);
  ms_id_map_clear (&self->end_args);
  g_free (self);
}

const MsTrace *
ms_trace_get (const MsRun *run)
{
  return run->format->free_records == ms_trace_free ? run->records : NULL;
}

const char *
ms_trace_get_category (const MsTrace *self, guint32 item)
{
  return ms_trace_get_string (self, self->items[item].category);
}

static void
add_notices (const MsTrace *self, GPtrArray *notices)
{
  unsigned long long count;

  if (self->truncated)
    ms_warn (notices, _ ("The file is cut off inside an event. Everything before that is shown."));
  if ((count = self->counts.unfinished) > 0)
    ms_note (notices,
             ngettext ("%llu slice is unfinished, and runs to the end of the trace.",
                       "%llu slices are unfinished, and run to the end of the trace.", count),
             count);
  if ((count = self->counts.unmatched_ends) > 0)
    ms_warn (notices,
             ngettext ("%llu end has no beginning, and was dropped.",
                       "%llu ends have no beginning, and were dropped.", count),
             count);
  if ((count = self->counts.overlapping) > 0)
    ms_note (notices,
             ngettext ("%llu slice overlaps another without nesting, and has rows of its own.",
                       "%llu slices overlap others without nesting, and have rows of their own.", count),
             count);
  if ((count = self->counts.ignored) > 0)
    ms_note (
        notices,
        ngettext (
            "%llu event was ignored: it is of a kind that is not shown, or cannot be placed in time.",
            "%llu events were ignored: they are of kinds that are not shown, or cannot be placed in time.",
            count),
        count);
  if ((count = self->counts.dropped_args) > 0)
    ms_warn (notices,
             ngettext ("The args of %llu event are damaged, too deep or too large, and were cut short.",
                       "The args of %llu events are damaged, too deep or too large, and were cut short.",
                       count),
             count);
}

void
ms_trace_introduce (MsRun *run)
{
  const MsTrace *self = run->records;
  GString *summary = g_string_new (NULL);
  guint n_tracks = ms_trace_count_busy_tracks (self, G_MAXUINT);

  g_string_append_printf (summary, ngettext ("%u slice", "%u slices", self->counts.slices),
                          self->counts.slices);
  g_string_append_printf (g_string_append (summary, " · "), ngettext ("%u track", "%u tracks", n_tracks),
                          n_tracks);
  ms_append_duration (g_string_append (summary, " · "), (double) self->duration / 1e9);
  run->summary = g_string_free (summary, FALSE);
  run->shapes = MS_SHAPE_TIMELINE | MS_SHAPE_CALL_TREE;
  run->first_shape = MS_SHAPE_TIMELINE;
  add_notices (self, run->notices);
}

guint32
ms_trace_count_busy_tracks (const MsTrace *self, guint kinds)
{
  g_autofree guint8 *has_instants = g_new0 (guint8, (gsize) self->n_tracks + 1);
  guint32 count = 0;

  for (guint32 i = 0; self->counts.instants > 0 && i < self->n_items; i++)
    has_instants[self->items[i].track] |= self->items[i].kind == MS_TRACE_INSTANT;
  for (guint32 track = 0; track < self->n_tracks; track++)
    count += (kinds >> self->tracks[track].kind & 1)
             && (has_instants[track] || ms_buckets_size (&self->slices_by_track, track) > 0);
  return count;
}

static guint32
count_series (const MsTrace *self)
{
  g_auto (MsIdMap) tracks = { 0 };

  for (guint32 i = 0; i < self->n_samples; i++)
    ms_id_map_number (&tracks, self->samples[i].track);
  return tracks.len;
}

void
ms_trace_add_info (const MsTrace *self, MsReport *report)
{
  ms_report_add_count (report, "slices", _ ("Slices"), self->counts.slices);
  ms_report_add_count (report, "instants", _ ("Instants"), self->counts.instants);
  ms_report_add_count (report, "counters", _ ("Counters"), count_series (self));
  ms_report_add_count (report, "counter_samples", _ ("Counter samples"), self->n_samples);
  ms_report_add_count (report, "flows", _ ("Flows"), self->n_arrows);
  ms_report_add_count (report, "unfinished", _ ("Unfinished slices"), (gint64) self->counts.unfinished);
  ms_report_add_count (report, "unmatched_ends", _ ("Ends without a beginning"),
                       (gint64) self->counts.unmatched_ends);
  ms_report_add_count (report, "overlapping", _ ("Overlapping slices"), (gint64) self->counts.overlapping);
  ms_report_add_count (report, "ignored", _ ("Ignored events"), (gint64) self->counts.ignored);
  ms_report_add (report, "duration_ns", _ ("Duration"), MS_UNIT_NS, ms_int (self->duration));
  ms_report_add (report, "truncated", _ ("Cut off"), MS_UNIT_TEXT, ms_bool (self->truncated));
  if (self->properties->len == 0)
    return;

  g_autoptr (GString) object = g_string_new_len (self->properties->str, (gssize) self->properties->len);

  ms_report_add_heading (report, _ ("Properties"));
  ms_trace_add_flattened (report, g_string_append_c (g_string_prepend_c (object, '{'), '}'));
}

/* Returns for each track whether @scope has it. */
static guint8 *
choose_tracks (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsTrace *self = run->records;
  const MsTimeline *timeline = scope->lanes != NULL ? ms_run_get_timeline (run, job, error) : NULL;

  if (scope->lanes != NULL && timeline == NULL)
    return NULL;

  guint8 *chosen = g_new (guint8, (gsize) self->n_tracks + 1);

  for (guint32 track = 0; track < self->n_tracks; track++)
    {
      MsPlace place;

      chosen[track] =
          ms_buckets_size (&self->slices_by_track, track) > 0
          && (timeline == NULL
              || (ms_timeline_locate (timeline, *ms_buckets_get (&self->slices_by_track, track), &place)
                  && scope->lanes[place.lane]));
    }
  return chosen;
}

/* The timeline's rows would not do: a lane may hold several tracks, and a slice of one is no parent of a
 * slice of another. */
MsCallTree *
ms_trace_build_call_tree (MsRun *run, const MsCallScope *scope, MsJob *job, GError **error)
{
  const MsTrace *self = run->records;
  g_autofree guint8 *chosen = choose_tracks (run, scope, job, error);

  if (chosen == NULL)
    return NULL;

  g_autoptr (MsCallBuilder) builder = ms_call_builder_new (run->names, MS_WEIGHT_NS);
  g_autofree guint32 *nodes = g_new0 (guint32, (gsize) self->n_items + 1);
  gsize steps = 0;

  for (guint32 track = 0; track < self->n_tracks; track++)
    {
      const guint32 *slices = ms_buckets_get (&self->slices_by_track, track);
      guint32 count = chosen[track] ? ms_buckets_size (&self->slices_by_track, track) : 0;

      for (guint32 i = 0; i < count; i++)
        {
          const MsTraceItem *item = &self->items[slices[i]];
          gint64 weight = ms_call_scope_clip (scope, item->start, item->end);

          if (ms_is_checkpoint (steps++) && !ms_call_builder_check (builder, job, error))
            return NULL;
          if (scope->has_range && item->start >= scope->until)
            break;
          ms_trace_prefetch (self, slices, i, count);
          if (weight > 0)
            nodes[slices[i]] = ms_call_builder_add_nested (
                builder, item->parent != MS_NONE ? nodes[item->parent] : MS_CALL_ROOT, item->name,
                (double) weight);
        }
    }
  return ms_call_builder_finish (g_steal_pointer (&builder));
}
