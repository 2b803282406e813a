#include "model/analysis/ms-highlight.h"

#include "model/core/ms-matcher.h"
#include "model/core/ms-parallel.h"

#define FAN (1u << MS_SUMMARY_SHIFT)

static MsHighlight *
new_highlight (const MsTimeline *timeline)
{
  MsHighlight *self = g_new (MsHighlight, 1);

  *self = (MsHighlight){ timeline, g_new0 (guint8, timeline->n_slices + 1),
                         ms_indexes_new (timeline->n_summaries), 0 };
  return self;
}

void
ms_highlight_free (MsHighlight *self)
{
  g_free (self->slices);
  g_free (self->summaries);
  g_free (self);
}

static void
summarise_row (MsHighlight *self, const MsSliceRow *row)
{
  guint32 *level = self->summaries + row->first_summary;
  gsize count = row->len / FAN;

  for (guint32 i = 0; i < row->len; i++)
    if (self->slices[row->first_slice + i])
      {
        self->count++;
        if (i / FAN < count)
          level[i / FAN] = row->name[i];
      }
  for (; count >= FAN; level += count, count /= FAN)
    for (gsize i = 0; i < count / FAN * FAN; i++)
      if (level[i] != MS_NONE)
        level[count + i / FAN] = level[i];
}

static MsHighlight *
summarise (MsHighlight *self)
{
  for (guint32 i = 0; i < self->timeline->lanes->len; i++)
    for (guint32 row = 0; row < ms_timeline_get_lane (self->timeline, i)->n_rows; row++)
      summarise_row (self, &ms_timeline_get_lane (self->timeline, i)->rows[row]);
  return self;
}

MsHighlight *
ms_highlight_new_for_tasks (MsRun *run, const MsTimeline *timeline, const MsRef *tasks, guint32 count)
{
  MsHighlight *self = new_highlight (timeline);
  MsPlace place;

  for (guint32 i = 0; i < count; i++)
    {
      if (i > 0 && ms_ref_equal (tasks[i], tasks[i - 1]))
        continue;

      g_autoptr (GArray) items = tasks[i].kind == MS_REF_SLICE
                                     ? g_array_append_val (ms_array_new (guint32), tasks[i].index)
                                     : ms_run_list_slices (run, tasks[i]);

      for (guint k = 0; k < items->len; k++)
        if (ms_timeline_locate (timeline, g_array_index (items, guint32, k), &place))
          self->slices[ms_timeline_get_row (timeline, place)->first_slice + place.index] = 1;
    }
  return summarise (self);
}

typedef struct
{
  MsHighlight *highlight;
  const guint8 *names;
  MsRun *run;
  const MsMatcher *labels; /* NULL if only names count */
  MsJob *job;
} Marking;

static void
mark_lane (guint index, gpointer data)
{
  const Marking *self = data;
  const MsLane *lane = ms_timeline_get_lane (self->highlight->timeline, index);
  g_autoptr (GString) label = g_string_new (NULL);

  /* A lane's rows share its columns, one after another. */
  for (guint32 i = 0; i < lane->n_slices && (i % 4096 != 0 || ms_job_check (self->job, NULL)); i++)
    {
      gboolean member = self->names[lane->rows->name[i]];

      if (!member && self->labels != NULL)
        {
          ms_run_append_label (self->run, ms_ref (MS_REF_SLICE, lane->rows->item[i]),
                               g_string_truncate (label, 0));
          member = ms_matcher_test (self->labels, label->str);
        }
      self->highlight->slices[lane->rows->first_slice + i] = (guint8) member;
    }
}

static MsHighlight *
mark (const MsTimeline *timeline, Marking marking)
{
  marking.highlight = new_highlight (timeline);
  ms_parallel_for (timeline->lanes->len, mark_lane, &marking);
  return summarise (marking.highlight);
}

MsHighlight *
ms_highlight_new_for_ref (MsRun *run, const MsTimeline *timeline, MsRef ref)
{
  if (!ms_ref_is_name (ref))
    return ms_highlight_new_for_tasks (run, timeline, &ref, 1);

  g_autofree guint8 *names = ms_run_flag_names (run, ref);

  return mark (timeline, (Marking){ .names = names });
}

MsHighlight *
ms_highlight_search (MsRun *run, const MsTimeline *timeline, const char *query, MsJob *job, GError **error)
{
  MsRef exact = ms_run_find_exactly (run, query);

  if (exact.kind == MS_REF_TASK)
    return ms_highlight_new_for_ref (run, timeline, exact);

  g_autoptr (MsMatcher) matcher = ms_matcher_new (query);
  g_autofree guint8 *names = ms_matcher_test_names (matcher, run->names);
  g_autoptr (MsHighlight) self =
      mark (timeline, (Marking){ .names = names,
                                 .run = run,
                                 .labels = run->format->append_label != NULL ? matcher : NULL,
                                 .job = job });

  return ms_job_check (job, error) ? g_steal_pointer (&self) : NULL;
}

/* Slices are ordered by start and then by number. */
typedef struct
{
  gint64 start;
  guint32 slice, item;
} Position;

static Position
get_position (const MsSliceRow *row, guint32 index)
{
  return (Position){ row->start[index], row->first_slice + index, row->item[index] };
}

/* Negative if @a comes first when going in @direction, which is 1 or -1. */
static int
compare_positions (Position a, Position b, int direction)
{
  return direction * (a.start != b.start ? MS_COMPARE (a.start, b.start) : MS_COMPARE (a.slice, b.slice));
}

static void
step_in_row (const MsHighlight *self, const MsSliceRow *row, Position from, int direction, Position *best)
{
  gint64 i = ms_slice_row_seek (row, direction > 0 || from.start == G_MAXINT64 ? from.start : from.start + 1);

  for (i = MIN (i, (gint64) row->len - (direction < 0)); i >= 0 && i < row->len; i += direction)
    {
      if (!self->slices[row->first_slice + i]
          || compare_positions (get_position (row, (guint32) i), from, direction) <= 0)
        continue;
      if (best->item == MS_NONE || compare_positions (get_position (row, (guint32) i), *best, direction) < 0)
        *best = get_position (row, (guint32) i);
      return;
    }
}

guint32
ms_highlight_step (const MsHighlight *self, const guint8 *lanes, guint32 item, gboolean backwards)
{
  Position from = { backwards ? G_MAXINT64 : G_MININT64 }, best = { .item = MS_NONE };
  MsPlace place;

  if (ms_timeline_locate (self->timeline, item, &place))
    from = get_position (ms_timeline_get_row (self->timeline, place), place.index);
  for (guint32 i = 0; i < self->timeline->lanes->len; i++)
    for (guint32 row = 0; lanes[i] && row < ms_timeline_get_lane (self->timeline, i)->n_rows; row++)
      step_in_row (self, &ms_timeline_get_lane (self->timeline, i)->rows[row], from, backwards ? -1 : 1,
                   &best);
  return best.item == MS_NONE && item != MS_NONE ? ms_highlight_step (self, lanes, MS_NONE, backwards)
                                                 : best.item;
}
