#include "widgets/ms-timeline-view-private.h"

#include <math.h>

#define MAX_ARROWS 96
#define MAX_PIXELS_PER_TICK 100
#define LEAST_VISIBLE_WIDTH 6

G_DEFINE_FINAL_TYPE (MsTimelineView, ms_timeline_view, MS_TYPE_CANVAS)

const MsTimelineScene *
ms_timeline_view_get_scene (MsTimelineView *self)
{
  self->scene.viewport = ms_canvas_get_viewport (MS_CANVAS (self));
  return &self->scene;
}

/* The range keeps its lanes when they move. */
static void
place_range (MsTimelineView *self)
{
  const MsLanePlan *plan = self->scene.plan;
  MsRangeMark *range = &self->marks.range;

  range->top = -INFINITY;
  range->bottom = INFINITY;
  if (self->range_lanes[0] != MS_NONE && plan->band_of_lane[self->range_lanes[0]] != MS_NONE
      && plan->band_of_lane[self->range_lanes[1]] != MS_NONE)
    {
      const MsBand *last = ms_lane_plan_get_band (plan, plan->band_of_lane[self->range_lanes[1]]);

      range->top = ms_lane_plan_get_band (plan, plan->band_of_lane[self->range_lanes[0]])->y;
      range->bottom = last->y + last->height;
    }
}

static MsExtent
ms_timeline_view_arrange (MsCanvas *canvas, int width, int height)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (canvas);
  double start = (double) self->scene.timeline->start, span = ms_timeline_scene_get_span (&self->scene);
  ms_timeline_scene_arrange (&self->scene, ms_canvas_get_fonts (canvas), width, height);
  self->is_arranged = TRUE;

  /* A tick far from 0 is too coarse a double to be zoomed in on all the way. */
  return (MsExtent){ self->scene.lanes,
                     { start, 0, span, self->scene.plan->height },
                     MS_ZOOM_X,
                     MIN (MAX_PIXELS_PER_TICK, 1e15 / MAX (fabs (start), fabs (start + span))) };
}

static void
ms_timeline_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (widget);

  GTK_WIDGET_CLASS (ms_timeline_view_parent_class)->size_allocate (widget, width, height, baseline);
  if (self->pending != MS_REVEAL_NOTHING)
    ms_timeline_view_reveal (self, self->pending == MS_REVEAL_CLOSELY);
}

static void
ms_timeline_view_paint (MsCanvas *canvas, MsPen *pen)
{
  ms_timeline_paint (ms_timeline_view_get_scene (MS_TIMELINE_VIEW (canvas)), pen);
}

static void
ms_timeline_view_paint_overlay (MsCanvas *canvas, MsPen *pen)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (canvas);
  const MsTimelineScene *scene = ms_timeline_view_get_scene (self);
  double x, y;

  place_range (self);
  self->marks.hovered =
      ms_canvas_get_pointer (canvas, &x, &y) ? ms_timeline_scene_pick (scene, x, y) : MS_NONE;
  ms_timeline_paint_marks (scene, &self->marks, pen);
}

gboolean
ms_timeline_view_locate_selection (MsTimelineView *self, MsPlace *place)
{
  return self->marks.selected->len > 0
         && ms_timeline_locate (self->scene.timeline, g_array_index (self->marks.selected, guint32, 0),
                                place);
}

/* Gives the selection's extent in time, and the row of its first slice, in the canvas's units. */
static gboolean
measure_selection (MsTimelineView *self, MsRect *rect)
{
  const MsTimelineScene *scene = ms_timeline_view_get_scene (self);
  guint count = self->selection.kind == MS_REF_SLICE ? 1 : self->marks.selected->len;
  gint64 start = G_MAXINT64, end = G_MININT64;
  MsPlace first, place;

  if (!ms_timeline_view_locate_selection (self, &first))
    return FALSE;
  for (guint i = 0; i < count; i++)
    if (ms_timeline_locate (scene->timeline, g_array_index (self->marks.selected, guint32, i), &place)
        && ms_timeline_get_group (scene->timeline, ms_timeline_get_lane (scene->timeline, place.lane)->group)
                   ->id
               == ms_timeline_get_group (scene->timeline,
                                         ms_timeline_get_lane (scene->timeline, first.lane)->group)
                      ->id)
      {
        start = MIN (start, ms_timeline_get_row (scene->timeline, place)->start[place.index]);
        end = MAX (end, ms_timeline_get_row (scene->timeline, place)->end[place.index]);
      }

  guint32 index = scene->plan->band_of_lane[first.lane];
  const MsBand *band = index != MS_NONE ? ms_lane_plan_get_band (scene->plan, index) : NULL;

  *rect = (MsRect){ (double) start, 0, (double) (end - start), -1 };
  if (band != NULL && !band->pinned)
    {
      rect->y = band->y + (band->lane != MS_NONE ? first.row * band->row_height : 0);
      rect->height = band->row_height;
    }
  return TRUE;
}

/* Zooms so that @rect takes @share of the width. */
static void
fit_with_margin (MsTimelineView *self, MsRect rect, double share)
{
  double width = MAX (rect.width, 1) / share;

  ms_canvas_fit (MS_CANVAS (self), (MsRect){ rect.x - (width - rect.width) / 2, rect.y, width, rect.height });
}

static void
ms_timeline_view_fit_selection (MsCanvas *canvas)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (canvas);
  MsRect rect = { self->marks.range.from, 0, self->marks.range.until - self->marks.range.from, -1 };

  if (self->marks.range.is_set || measure_selection (self, &rect))
    fit_with_margin (self, rect, 0.8);
  else
    ms_canvas_fit_all (canvas);
}

void
ms_timeline_view_reveal (MsTimelineView *self, gboolean closely)
{
  const MsTimelineScene *scene = ms_timeline_view_get_scene (self);
  MsPlace place;
  MsRect rect;

  self->pending = self->is_arranged ? MS_REVEAL_NOTHING : closely ? MS_REVEAL_CLOSELY : MS_REVEAL_LOOSELY;
  if (self->is_arranged && ms_ref_is_name (self->selection) && closely)
    ms_canvas_fit_all (MS_CANVAS (self));
  if (!self->is_arranged || !ms_timeline_view_locate_selection (self, &place))
    return;

  guint8 *fold = &scene->plan->folds[ms_timeline_get_lane (scene->timeline, place.lane)->group];

  if (*fold == MS_FOLD_COLLAPSED && !scene->plan->pinned[place.lane])
    {
      *fold = MS_FOLD_OPEN;
      ms_canvas_rearrange (MS_CANVAS (self));
    }
  if (!measure_selection (self, &rect))
    return;

  double pixels = rect.width * scene->viewport.scale_x;

  if (closely)
    {
      double start = self->marks.has_wait ? MIN (rect.x, (double) self->marks.wait.from) : rect.x;

      fit_with_margin (self, (MsRect){ start, rect.y, rect.x + rect.width - start, rect.height }, 0.4);
    }
  else if ((pixels < LEAST_VISIBLE_WIDTH && rect.width > 0) || pixels > scene->lanes.width)
    fit_with_margin (self, rect, pixels < LEAST_VISIBLE_WIDTH ? 0.06 : 0.6);
  else
    ms_canvas_scroll_to (MS_CANVAS (self), rect);
}

void
ms_timeline_view_set_selection (MsTimelineView *self, MsRef ref)
{
  MsRun *run = self->scene.run;
  g_autoptr (GString) label = g_string_new (NULL);

  self->selection = ref;
  g_array_unref (self->marks.selected);
  self->marks.selected = ms_run_list_slices (run, ref);
  g_array_set_size (self->marks.arrows, 0);
  self->marks.has_wait = ms_explain_in_place (run, ref, &self->marks.wait);
  if (self->marks.selected->len > 0)
    {
      guint32 item = g_array_index (self->marks.selected, guint32, 0);

      ref = ms_ref (MS_REF_SLICE, item);
      if (run->format->list_arrows != NULL)
        run->format->list_arrows (run, item, MAX_ARROWS, self->marks.arrows);
    }
  ms_run_append_label (run, ref, label);
  ms_canvas_announce (MS_CANVAS (self), label->str);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

MsRef
ms_timeline_view_find_next (MsTimelineView *self, const MsHighlight *highlight, gboolean backwards)
{
  guint32 from = self->marks.selected->len > 0 ? g_array_index (self->marks.selected, guint32, 0) : MS_NONE;
  g_autofree guint8 *lanes = ms_lane_plan_flag_open (self->scene.plan);
  guint32 item = ms_highlight_step (highlight, lanes, from, backwards);

  if (item == MS_NONE)
    item =
        ms_highlight_step (highlight, memset (lanes, 1, self->scene.timeline->lanes->len), from, backwards);
  return ms_ref (MS_REF_SLICE, item);
}

guint8 *
ms_timeline_view_get_range (MsTimelineView *self, gint64 *from, gint64 *until)
{
  if (!self->marks.range.is_set)
    return NULL;

  guint8 *lanes = ms_lane_plan_flag_open (self->scene.plan);

  for (guint32 lane = 0; lane < self->scene.timeline->lanes->len && self->range_lanes[0] != MS_NONE; lane++)
    lanes[lane] &=
        lane >= self->range_lanes[0] && lane <= self->range_lanes[1] && !self->scene.plan->pinned[lane];
  *from = (gint64) self->marks.range.from;
  *until = (gint64) self->marks.range.until;
  return lanes;
}

void
ms_timeline_view_clear_range (MsTimelineView *self)
{
  if (!self->marks.range.is_set)
    return;
  self->marks.range.is_set = FALSE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "range-changed");
}

void
ms_timeline_view_set_run (MsTimelineView *self, MsRun *run)
{
  const MsTimeline *timeline = ms_run_get_timeline (run, NULL, NULL);

  self->scene =
      (MsTimelineScene){ .run = ms_run_ref (run), .timeline = timeline, .plan = ms_lane_plan_new (timeline) };

  /* A host that prepared for long would leave the device's work a sliver. */
  if (timeline->has_seam && -timeline->start > timeline->end / 2)
    ms_canvas_fit (MS_CANVAS (self),
                   (MsRect){ -0.05 * (double) timeline->end, 0, 1.05 * (double) timeline->end, -1 });
}

/* Scrolls the group with @id, or the next after it, to the top. */
static void
scroll_to_group (MsTimelineView *self, gint64 id)
{
  const MsLanePlan *plan = self->scene.plan;
  MsViewport viewport = ms_canvas_get_viewport (MS_CANVAS (self));
  guint index = plan->n_pinned;

  while (index < plan->bands->len
         && ms_timeline_get_group (plan->timeline, ms_lane_plan_get_band (plan, index)->group)->id < id)
    index++;
  viewport.y = index < plan->bands->len ? ms_lane_plan_get_band (plan, index)->y : plan->height;
  ms_canvas_set_viewport (MS_CANVAS (self), viewport);
}

void
ms_timeline_view_vary_run (MsTimelineView *self, MsRun *variant)
{
  MsRun *old_run = self->scene.run;
  g_autoptr (MsLanePlan) old = self->scene.plan;
  guint top = ms_lane_plan_seek (old, ms_canvas_get_viewport (MS_CANVAS (self)).y);

  self->scene.run = ms_run_ref (variant);
  self->scene.timeline = ms_run_get_timeline (variant, NULL, NULL);
  self->scene.plan = ms_lane_plan_new (self->scene.timeline);
  self->scene.highlight = NULL;
  self->range_lanes[0] = MS_NONE;
  self->scene.plan->groups = g_steal_pointer (&old->groups);
  ms_lane_plan_inherit (self->scene.plan, old, NULL, 0);
  ms_canvas_rearrange (MS_CANVAS (self));
  if (top < old->bands->len)
    scroll_to_group (self,
                     ms_timeline_get_group (old->timeline, ms_lane_plan_get_band (old, top)->group)->id);
  ms_timeline_view_set_selection (self, self->selection);
  ms_run_unref (old_run);
}

void
ms_timeline_view_inherit (MsTimelineView *self, MsTimelineView *old)
{
  const MsTimeline *timeline = self->scene.timeline;
  double shift = (double) timeline->start - (double) old->scene.timeline->start, end = (double) timeline->end;
  guint32 lanes[] = { old->range_lanes[0], old->range_lanes[0] != MS_NONE ? old->range_lanes[1] : MS_NONE };
  MsRangeMark range = old->marks.range;

  ms_lane_plan_inherit (self->scene.plan, old->scene.plan, lanes, G_N_ELEMENTS (lanes));
  for (guint i = 0; i < old->marks.markers->len; i++)
    if (g_array_index (old->marks.markers, double, i) + shift <= end)
      *ms_array_push (self->marks.markers, double) = g_array_index (old->marks.markers, double, i) + shift;

  range.from += shift;
  range.until = MIN (range.until + shift, end);
  if (!range.is_set || range.from >= range.until || (timeline->has_seam && range.from < 0 && range.until > 0))
    return;
  if (lanes[0] <= lanes[1] && lanes[1] != MS_NONE)
    memcpy (self->range_lanes, lanes, sizeof lanes);
  range.doubt =
      self->range_lanes[0] != MS_NONE ? (double) ms_timeline_get_doubt (timeline, lanes[0], lanes[1]) : 0;
  self->marks.range = range;

  /* The range covers the lanes that are open, which must be known before there is a size. */
  ms_lane_plan_update (self->scene.plan, 0, 1);
  g_signal_emit_by_name (self, "range-changed");
}

void
ms_timeline_view_keep_lane_heights (MsTimelineView *self, gboolean keep)
{
  self->scene.least_height = keep ? gtk_widget_get_height (GTK_WIDGET (self)) : 0;
}

void
ms_timeline_view_set_groups (MsTimelineView *self, GHashTable *ids)
{
  g_clear_pointer (&self->scene.plan->groups, g_hash_table_unref);
  self->scene.plan->groups = ids != NULL ? g_hash_table_ref (ids) : NULL;
  self->range_lanes[0] = MS_NONE;
  ms_canvas_rearrange (MS_CANVAS (self));
}

void
ms_timeline_view_set_path (MsTimelineView *self, const MsPathLane *path)
{
  self->scene.path = path;
  ms_canvas_rearrange (MS_CANVAS (self));
}

void
ms_timeline_view_set_overhead (MsTimelineView *self, const MsOverheadCounters *overhead)
{
  self->scene.overhead = overhead;
  ms_canvas_rearrange (MS_CANVAS (self));
}

void
ms_timeline_view_set_estimate (MsTimelineView *self, const MsEstimate *estimate)
{
  self->scene.estimate = estimate;
  ms_canvas_rearrange (MS_CANVAS (self));
}

void
ms_timeline_view_set_highlight (MsTimelineView *self, const MsHighlight *highlight)
{
  self->scene.highlight = highlight;
  ms_canvas_repaint (MS_CANVAS (self));
}

void
ms_timeline_view_set_all_arrows (MsTimelineView *self, gboolean all_arrows)
{
  self->scene.all_arrows = all_arrows;
  ms_canvas_repaint (MS_CANVAS (self));
}

void
ms_timeline_view_set_by_engine (MsTimelineView *self, gboolean by_engine)
{
  self->scene.by_engine = by_engine;
  ms_canvas_repaint (MS_CANVAS (self));
}

void
ms_timeline_view_set_filter (MsTimelineView *self, const char *filter)
{
  g_free (self->scene.plan->filter);
  self->scene.plan->filter = g_strdup (filter);
  ms_canvas_rearrange (MS_CANVAS (self));
}

static void
ms_timeline_view_finalize (GObject *object)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (object);

  g_clear_pointer (&self->scene.plan, ms_lane_plan_free);
  g_clear_pointer (&self->scene.run, ms_run_unref);
  g_array_unref (self->marks.selected);
  g_array_unref (self->marks.arrows);
  g_array_unref (self->marks.markers);
  G_OBJECT_CLASS (ms_timeline_view_parent_class)->finalize (object);
}

static void
ms_timeline_view_class_init (MsTimelineViewClass *klass)
{
  MsCanvasClass *canvas_class = MS_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ms_timeline_view_finalize;
  GTK_WIDGET_CLASS (klass)->size_allocate = ms_timeline_view_size_allocate;
  canvas_class->arrange = ms_timeline_view_arrange;
  canvas_class->paint = ms_timeline_view_paint;
  canvas_class->paint_overlay = ms_timeline_view_paint_overlay;
  canvas_class->fit_selection = ms_timeline_view_fit_selection;
  ms_timeline_view_class_add_input (klass);
  g_signal_new ("range-changed", MS_TYPE_TIMELINE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                0);
}

static void
ms_timeline_view_init (MsTimelineView *self)
{
  self->marks = (MsTimelineMarks){ ms_array_new (guint32), ms_array_new (MsArrow), ms_array_new (double),
                                   .hovered = MS_NONE };
  self->range_lanes[0] = MS_NONE;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Timeline"), -1);
}
