/* Dependency arrows. An edge of the graph gives one for each anchor of its producer and each of its consumer.
 */

#include "model/formats/simpler/ms-simpler-private.h"

#define MAX_DRAWN_ANCHORS 2

static gint64
get_core_id (const MsSimpler *self, guint32 item)
{
  return self->capture->cores[self->capture->rows[ms_simpler_get_bar (self, item).index].core].id;
}

/* An SPMD task has one anchor for each function: the bar that starts first, on the lowest core. */
static gboolean
merge_block (const MsSimpler *self, GArray *anchors, guint32 row, const MsSlice *slice)
{
  for (guint i = 0; i < anchors->len; i++)
    {
      MsSlice *anchor = &g_array_index (anchors, MsSlice, i);

      if (self->row_links[ms_simpler_get_bar (self, anchor->item).index].function
          != self->row_links[row].function)
        continue;
      if (slice->start < anchor->start
          || (slice->start == anchor->start
              && get_core_id (self, slice->item) < get_core_id (self, anchor->item)))
        *anchor = *slice;
      return TRUE;
    }
  return FALSE;
}

void
ms_simpler_list_anchors (const MsSimpler *self, guint32 task, MsBarKind view, GArray *anchors)
{
  g_array_set_size (anchors, 0);
  MS_BUCKET_FOREACH (row, &self->rows_by_task, task)
    {
      MsSlice slice = ms_simpler_get_slice (self, (MsBar){ view, row });

      if ((view == MS_BAR_WORKER || self->capture->rows[row].timed)
          && !(self->tasks[task].spmd && merge_block (self, anchors, row, &slice)))
        g_array_append_val (anchors, slice);
    }
  if (view == MS_BAR_WORKER && anchors->len == 0)
    MS_BUCKET_FOREACH (marker, &self->markers_by_task, task)
      *ms_array_push (anchors, MsSlice) = ms_simpler_get_slice (self, (MsBar){ MS_BAR_MARKER, marker });
}

static guint32
find_other_end (const MsSimpler *self, guint32 task, guint32 edge, MsDirection direction)
{
  return ms_simpler_find_task (self, self->tasks[task].run,
                               self->deps->nodes[ms_digraph_follow (&self->deps->graph, edge, direction)].id);
}

static void
join_anchors (const GArray *from, const GArray *to, guint end, GArray *arrows)
{
  for (guint i = 0; i < from->len; i++)
    for (guint k = 0; k < to->len && arrows->len < end; k++)
      {
        const MsSlice *source = &g_array_index (from, MsSlice, i), *target = &g_array_index (to, MsSlice, k);

        *ms_array_push (arrows, MsArrow) =
            (MsArrow){ source->item, target->item, source->end, target->start, source->end > target->start };
      }
}

void
ms_simpler_list_dependencies (const MsSimpler *self, guint32 task, MsBarKind view, GArray *arrows)
{
  if (self->tasks[task].node == MS_NONE)
    return;

  g_autoptr (GArray) own = ms_array_new (MsSlice), others = ms_array_new (MsSlice);

  ms_simpler_list_anchors (self, task, view, own);
  MS_BUCKET_FOREACH (edge, &self->deps->graph.out, self->tasks[task].node)
    {
      guint32 consumer = find_other_end (self, task, edge, MS_DOWNSTREAM);

      if (consumer == MS_NONE)
        continue;
      ms_simpler_list_anchors (self, consumer, view, others);
      join_anchors (own, others, G_MAXUINT, arrows);
    }
}

/* Where the graph does not say, the rows on one engine do. */
guint32
ms_simpler_count_blocks (const MsSimpler *self, guint32 task)
{
  guint32 node = self->tasks[task].node, counts[MS_N_ENGINES] = { 0 };

  if (!self->tasks[task].spmd)
    return 1;
  if (node != MS_NONE && self->deps->nodes[node].blocks > 1)
    return self->deps->nodes[node].blocks;
  MS_BUCKET_FOREACH (row, &self->rows_by_task, task)
    counts[self->capture->rows[row].engine]++;
  return MAX (counts[counts[MS_ENGINE_AIC] > 0 ? MS_ENGINE_AIC : MS_ENGINE_AIV], 1);
}

/* Arrows between every pair of rows of two wide tasks would hide the bars, so one row then stands for each
 * task:
 * @preferred if it is an anchor, and else the one that ends last or starts first. */
static void
thin_anchors (GArray *anchors, guint32 preferred, gboolean is_producer)
{
  MsSlice *best = (MsSlice *) anchors->data;

  if (anchors->len <= MAX_DRAWN_ANCHORS)
    return;
  for (guint i = 1; i < anchors->len && best->item != preferred; i++)
    {
      const MsSlice *anchor = &g_array_index (anchors, MsSlice, i);

      if (anchor->item == preferred || (is_producer ? anchor->end > best->end : anchor->start < best->start))
        *best = *anchor;
    }
  g_array_set_size (anchors, 1);
}

void
ms_simpler_list_arrows (MsRun *run, guint32 item, guint limit, GArray *arrows)
{
  const MsSimpler *self = run->records;
  MsBar bar = ms_simpler_get_bar (self, item);
  MsBarKind view = bar.kind == MS_BAR_SCHEDULED ? MS_BAR_SCHEDULED : MS_BAR_WORKER;
  guint32 task = ms_simpler_get_bar_task (self, bar);
  guint end = arrows->len + limit;

  if (task == MS_NONE || self->tasks[task].node == MS_NONE)
    return;

  g_autoptr (GArray) own = ms_array_new (MsSlice);
  g_autoptr (GArray) others = ms_array_new (MsSlice);

  ms_simpler_list_anchors (self, task, view, own);
  thin_anchors (own, item, FALSE);
  for (MsDirection direction = MS_UPSTREAM; direction <= MS_DOWNSTREAM; direction++)
    MS_BUCKET_FOREACH (edge, ms_digraph_get_edges (&self->deps->graph, direction), self->tasks[task].node)
      {
        guint32 other = find_other_end (self, task, edge, direction);

        if (arrows->len >= end)
          return;
        if (other == MS_NONE)
          continue;
        ms_simpler_list_anchors (self, other, view, others);
        thin_anchors (others, MS_NONE, direction == MS_UPSTREAM);
        join_anchors (direction == MS_UPSTREAM ? others : own, direction == MS_UPSTREAM ? own : others, end,
                      arrows);
      }
}

/* Every task's anchors in Worker View, with their starts and their ends each sorted. */
typedef struct
{
  guint32 *offsets;
  MsKeyed *starts, *ends;
} SortedAnchors;

static SortedAnchors
sort_anchors (const MsSimpler *self)
{
  gsize most = (gsize) self->capture->n_rows + self->n_markers + 1;
  SortedAnchors sorted = { g_new0 (guint32, self->n_tasks + 1), g_new (MsKeyed, most),
                           g_new (MsKeyed, most) };
  g_autoptr (GArray) anchors = ms_array_new (MsSlice);

  for (guint32 task = 0; task < self->n_tasks; task++)
    {
      guint32 at = sorted.offsets[task];

      ms_simpler_list_anchors (self, task, MS_BAR_WORKER, anchors);
      for (guint i = 0; i < anchors->len; i++)
        {
          sorted.starts[at + i] = (MsKeyed){ ms_signed_key (g_array_index (anchors, MsSlice, i).start), i };
          sorted.ends[at + i] = (MsKeyed){ ms_signed_key (g_array_index (anchors, MsSlice, i).end), i };
        }
      ms_sort_keyed (sorted.starts + at, anchors->len);
      ms_sort_keyed (sorted.ends + at, anchors->len);
      sorted.offsets[task + 1] = at + anchors->len;
    }
  return sorted;
}

void
ms_simpler_count_arrows (const MsSimpler *self, gint64 *n_arrows, gint64 *n_early)
{
  SortedAnchors sorted = sort_anchors (self);

  *n_arrows = *n_early = 0;
  for (guint32 producer = 0; producer < self->n_tasks; producer++)
    {
      if (self->tasks[producer].node == MS_NONE)
        continue;
      MS_BUCKET_FOREACH (edge, &self->deps->graph.out, self->tasks[producer].node)
        {
          guint32 consumer = find_other_end (self, producer, edge, MS_DOWNSTREAM);

          if (consumer == MS_NONE)
            continue;

          guint32 first = sorted.offsets[consumer], last = sorted.offsets[consumer + 1], begun = first;

          for (guint32 i = sorted.offsets[producer]; i < sorted.offsets[producer + 1]; i++)
            {
              while (begun < last && sorted.starts[begun].key < sorted.ends[i].key)
                begun++;
              *n_arrows += last - first;
              *n_early += begun - first;
            }
        }
    }
  g_free (sorted.offsets);
  g_free (sorted.starts);
  g_free (sorted.ends);
}
