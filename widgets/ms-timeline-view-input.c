/* What the pointer, the keys and the menu do on a timeline. */

#include "widgets/ms-timeline-view-private.h"

#include <math.h>

#define MARKER_REACH 5

static void
set_fold (MsTimelineView *self, guint32 group, MsFold fold)
{
  for (guint32 i = 0; i < self->scene.timeline->groups->len; i++)
    if (group == MS_NONE || group == i)
      self->scene.plan->folds[i] = (guint8) fold;
  ms_canvas_rearrange (MS_CANVAS (self));
}

static void
toggle_pin (MsTimelineView *self, guint32 lane)
{
  self->scene.plan->pinned[lane] ^= 1;
  ms_canvas_rearrange (MS_CANVAS (self));
}

static void
toggle_marker (MsTimelineView *self, double tick)
{
  GArray *markers = self->marks.markers;
  guint index = 0;

  while (index < markers->len
         && fabs (g_array_index (markers, double, index) - tick) * self->scene.viewport.scale_x
                > MARKER_REACH)
    index++;
  if (index < markers->len)
    g_array_remove_index (markers, index);
  else
    *ms_array_push (markers, double) = round (tick);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static double
get_overview_tick (const MsTimelineScene *scene, double x)
{
  return (double) scene->timeline->start
         + (x - scene->overview.x) / scene->overview.width
               * ((double) scene->timeline->end - (double) scene->timeline->start);
}

static void
centre_on (MsTimelineView *self, double tick)
{
  MsViewport viewport = ms_canvas_get_viewport (MS_CANVAS (self));

  viewport.x = tick - self->scene.lanes.width / viewport.scale_x / 2;
  ms_canvas_set_viewport (MS_CANVAS (self), viewport);
}

static void
on_click (MsCanvas *canvas, double x, double y, int n_clicks)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (canvas);
  const MsTimelineScene *scene = ms_timeline_view_get_scene (self);
  const MsBand *band = ms_timeline_scene_find_band (scene, y);
  guint32 on_path = ms_timeline_scene_pick_path (scene, x, y, &(MsPlace){ 0 });

  if (ms_rect_contains (scene->overview, x, y))
    centre_on (self, get_overview_tick (scene, x));
  else if (ms_rect_contains (scene->ruler, x, y))
    toggle_marker (self, ms_timeline_scene_get_tick (scene, x));
  else if (band != NULL && band->lane == MS_NONE)
    {
      gboolean has_workers = ms_timeline_get_group (scene->timeline, band->group)->flags & MS_GROUP_WORKERS;

      set_fold (self, band->group,
                band->fold != MS_FOLD_COLLAPSED ? MS_FOLD_COLLAPSED
                : has_workers                   ? MS_FOLD_AUTOMATIC
                                                : MS_FOLD_OPEN);
    }
  else if (band != NULL && x < scene->gutter)
    {
      if (n_clicks == 2)
        toggle_pin (self, band->lane);
    }
  else
    {
      guint32 item = ms_timeline_scene_pick (scene, x, y);

      /* A click that dismisses a range means no more than that. */
      if (item == MS_NONE && !self->marks.range.is_set)
        item = ms_timeline_scene_pick_after_gap (scene, x, y);
      ms_timeline_view_clear_range (self);
      ms_canvas_emit_chosen (canvas,
                             on_path != MS_NONE ? scene->path->tasks[on_path] : ms_ref (MS_REF_SLICE, item));
      if (n_clicks == 2)
        MS_CANVAS_GET_CLASS (canvas)->fit_selection (canvas);
    }
}

static void
on_hover (MsCanvas *canvas, double x, double y)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (canvas);

  if (ms_timeline_scene_pick (ms_timeline_view_get_scene (self), x, y) != self->marks.hovered)
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

/* A drag that begins above the lanes, or hardly moves up or down, covers them all. */
static void
choose_range_lanes (MsTimelineView *self, double y0, double y1)
{
  const MsTimelineScene *scene = &self->scene;
  double offset = scene->viewport.y - scene->lanes.y;

  self->range_lanes[0] = MS_NONE;
  for (guint i = ms_lane_plan_seek (scene->plan, MIN (y0, y1) + offset);
       i < scene->plan->bands->len && y0 >= scene->lanes.y && fabs (y1 - y0) >= 6; i++)
    {
      const MsBand *band = ms_lane_plan_get_band (scene->plan, i);

      if (band->y > MAX (y0, y1) + offset)
        break;
      if (band->lane == MS_NONE)
        continue;
      self->range_lanes[0] = MIN (self->range_lanes[0], band->lane);
      self->range_lanes[1] = band->lane;
    }
  if (self->range_lanes[0] != MS_NONE)
    self->marks.range.doubt =
        (double) ms_timeline_get_doubt (scene->timeline, self->range_lanes[0], self->range_lanes[1]);
}

static gboolean
on_drag (MsCanvas *canvas, MsDragPhase phase, double start_x, double start_y, double x, double y)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (canvas);
  const MsTimelineScene *scene = ms_timeline_view_get_scene (self);
  double least = (double) scene->timeline->start, most = (double) scene->timeline->end;

  if (start_x < scene->gutter)
    return FALSE;
  if (start_y < scene->ruler.y)
    {
      double a = get_overview_tick (scene, start_x), b = get_overview_tick (scene, x);
      gboolean sees_all = scene->lanes.width / scene->viewport.scale_x >= (most - least) * 0.999;

      /* The overview moves the view, or when all is in view, picks what to zoom to. */
      if (!sees_all)
        centre_on (self, b);
      else if (phase == MS_DRAG_END)
        ms_canvas_fit (canvas, (MsRect){ MIN (a, b), 0, fabs (b - a), -1 });
      self->marks.range =
          sees_all ? (MsRangeMark){ phase != MS_DRAG_END, MIN (a, b), MAX (a, b) } : self->marks.range;
      if (sees_all)
        self->range_lanes[0] = MS_NONE;
    }
  else
    {
      double a = ms_timeline_scene_get_tick (scene, start_x), b = ms_timeline_scene_get_tick (scene, x);

      /* No length can be given across a seam. */
      if (scene->timeline->has_seam)
        *(a < 0 ? &most : &least) = 0;
      self->marks.range = (MsRangeMark){ TRUE, floor (CLAMP (MIN (a, b), least, most)),
                                         ceil (CLAMP (MAX (a, b), least, most)) };
      choose_range_lanes (self, start_y, y);
    }
  gtk_widget_queue_draw (GTK_WIDGET (self));
  if (phase == MS_DRAG_END)
    g_signal_emit_by_name (self, "range-changed");
  return TRUE;
}

static void
go_to (MsTimelineView *self, const MsSliceRow *row, guint32 index)
{
  ms_canvas_emit_chosen (MS_CANVAS (self), ms_ref (MS_REF_SLICE, row->item[index]));
  ms_timeline_view_reveal (self, FALSE);
}

/* Selects the slice nearest in time in the next row of a lane that is open. With no selection, starts at the
 * top. */
static void
step_across (MsTimelineView *self, int direction)
{
  const MsTimelineScene *scene = ms_timeline_view_get_scene (self);
  double tick = scene->viewport.x;
  gint64 band = ms_lane_plan_seek (scene->plan, scene->viewport.y), row = 0;
  MsPlace place;

  if (ms_timeline_view_locate_selection (self, &place) && scene->plan->band_of_lane[place.lane] != MS_NONE)
    {
      tick = (double) ms_timeline_get_row (scene->timeline, place)->start[place.index] + 0.5;
      band = scene->plan->band_of_lane[place.lane];
      row = (gint64) place.row + direction;
    }
  for (; band >= 0 && band<scene->plan->bands->len; band += direction, row = direction> 0 ? 0 : G_MAXINT64)
    {
      guint32 index = ms_lane_plan_get_band (scene->plan, (guint) band)->lane;
      const MsLane *lane = index != MS_NONE ? ms_timeline_get_lane (scene->timeline, index) : NULL;

      for (row = lane != NULL && row == G_MAXINT64 ? (gint64) lane->n_rows - 1 : row;
           lane != NULL && row >= 0 && row < lane->n_rows; row += direction)
        if (lane->rows[row].len > 0)
          {
            go_to (self, &lane->rows[row], ms_slice_row_pick (&lane->rows[row], tick, INFINITY));
            return;
          }
    }
}

static void
step_along (MsTimelineView *self, int direction)
{
  MsPlace place;

  if (!ms_timeline_view_locate_selection (self, &place))
    step_across (self, 1);
  else if (place.index + (guint32) direction < ms_timeline_get_row (self->scene.timeline, place)->len)
    go_to (self, ms_timeline_get_row (self->scene.timeline, place), place.index + (guint32) direction);
}

/* What a key or the menu key is about: the point under the pointer, or else the selection. */
static const MsBand *
find_subject (MsTimelineView *self, double x, double y, double *tick)
{
  const MsTimelineScene *scene = ms_timeline_view_get_scene (self);
  const MsBand *band = x >= 0 ? ms_timeline_scene_find_band (scene, y) : NULL;
  MsRect rect = { .x = scene->lanes.x + scene->lanes.width / 2 };

  if (x < 0 && self->marks.selected->len > 0)
    band = ms_timeline_scene_locate (scene, g_array_index (self->marks.selected, guint32, 0), &rect);
  *tick = ms_timeline_scene_get_tick (scene, x >= 0 ? MAX (x, scene->lanes.x) : rect.x);
  return band;
}

/* The keyboard's way to a range: a drag along the whole ruler. */
static void
take_view_as_range (MsTimelineView *self)
{
  MsRect ruler = ms_timeline_view_get_scene (self)->ruler;

  on_drag (MS_CANVAS (self), MS_DRAG_END, ruler.x + ruler.width, ruler.y, ruler.x, ruler.y);
}

static gboolean
on_key (MsCanvas *canvas, guint key, GdkModifierType modifiers)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (canvas);
  double x, y, tick;

  ms_canvas_get_pointer (canvas, &x, &y);

  const MsBand *band = find_subject (self, x, y, &tick);

  if ((modifiers & ~GDK_SHIFT_MASK) != 0)
    return FALSE;
  if (key == GDK_KEY_comma || key == GDK_KEY_period)
    step_along (self, key == GDK_KEY_comma ? -1 : 1);
  else if ((key == GDK_KEY_Up || key == GDK_KEY_Down) && modifiers != 0)
    step_across (self, key == GDK_KEY_Up ? -1 : 1);
  else if (key == GDK_KEY_t)
    take_view_as_range (self);
  else if (key == GDK_KEY_m)
    toggle_marker (self, tick);
  else if (key == GDK_KEY_p && band != NULL && band->lane != MS_NONE)
    toggle_pin (self, band->lane);
  else
    return FALSE;
  return TRUE;
}

static void
add_item (GMenu *menu, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static GMenu *
add_section (GMenu *menu, const char *title)
{
  g_autoptr (GMenu) section = g_menu_new ();

  g_menu_append_section (menu, title, G_MENU_MODEL (section));
  return section;
}

static void
add_folds (GMenu *section, guint32 group)
{
  add_item (section, _ ("Open"), "timeline.fold", g_variant_new ("(uu)", group, MS_FOLD_OPEN));
  add_item (section, _ ("Compact"), "timeline.fold", g_variant_new ("(uu)", group, MS_FOLD_COMPACT));
  add_item (section, _ ("Collapse"), "timeline.fold", g_variant_new ("(uu)", group, MS_FOLD_COLLAPSED));
}

static GMenuModel *
make_menu (MsCanvas *canvas, double x, double y)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (canvas);
  const MsBand *band = find_subject (self, x, y, &self->menu_tick);
  GMenu *menu = g_menu_new (), *section = add_section (menu, NULL);

  add_item (section, _ ("Add or Remove Marker"), "timeline.marker", NULL);
  if (band != NULL && band->lane != MS_NONE)
    add_item (section, band->pinned ? _ ("Unpin Lane") : _ ("Pin Lane"), "timeline.pin",
              g_variant_new_uint32 (band->lane));
  if (band != NULL)
    add_folds (add_section (menu, _ ("This Group")), band->group);
  add_folds (add_section (menu, _ ("All Groups")), MS_NONE);
  return G_MENU_MODEL (menu);
}

static void
on_menu_action (GtkWidget *widget, const char *name, GVariant *target)
{
  MsTimelineView *self = MS_TIMELINE_VIEW (widget);
  guint32 group, fold;

  if (target == NULL)
    toggle_marker (self, self->menu_tick);
  else if (g_variant_is_of_type (target, G_VARIANT_TYPE_UINT32))
    toggle_pin (self, g_variant_get_uint32 (target));
  else
    {
      g_variant_get (target, "(uu)", &group, &fold);
      set_fold (self, group, fold);
    }
}

static void
describe_slice (const MsTimelineScene *scene, GString *markup, const MsTimeline *timeline, MsPlace place)
{
  const MsSliceRow *row = ms_timeline_get_row (timeline, place);
  g_autoptr (GString) text = g_string_new (NULL);

  ms_clock_append (&timeline->clock, text, (double) (row->end[place.index] - row->start[place.index]));
  g_string_append_printf (text, " · %s ", _ ("from"));
  ms_timeline_scene_append_time (scene, text, (double) row->start[place.index]);
  ms_tooltip_add_line (markup, text->str);
}

static void
describe_lane (const MsTimelineScene *scene, GString *markup, const MsLane *lane, double x)
{
  const MsCounter *counter = ms_timeline_scene_get_counter (scene, lane);
  guint32 next = counter != NULL && x >= scene->gutter
                     ? ms_counter_seek (counter, 0, (gint64) floor (ms_timeline_scene_get_tick (scene, x)))
                     : 0;

  if (next > 0 || x < scene->gutter)
    ms_tooltip_add_line (markup, lane->name);
  if (next > 0)
    g_string_append_printf (markup, "\n%.15g", ms_counter_get_value (counter, next - 1));
  else if (x < scene->gutter)
    ms_tooltip_add_line (markup, _ ("Double-click to pin or unpin"));
}

static char *
make_tooltip (MsCanvas *canvas, double x, double y)
{
  const MsTimelineScene *scene = ms_timeline_view_get_scene (MS_TIMELINE_VIEW (canvas));
  const MsBand *band = ms_timeline_scene_find_band (scene, y);
  g_autoptr (GString) text = g_string_new (NULL);
  GString *markup = g_string_new (NULL);
  MsPlace place;
  guint32 item = ms_timeline_scene_pick_path (scene, x, y, &place);

  if (item != MS_NONE)
    {
      ms_tooltip_add_line (
          markup, ms_string_pool_get (scene->path->timeline->names,
                                      ms_timeline_get_row (scene->path->timeline, place)->name[place.index]));
      describe_slice (scene, markup, scene->path->timeline, place);
      ms_run_append_label (scene->run, scene->path->tasks[item], text);
      ms_tooltip_add_line (markup, text->str);
    }
  else if (ms_timeline_locate (scene->timeline, item = ms_timeline_scene_pick (scene, x, y), &place))
    {
      ms_run_append_label (scene->run, ms_ref (MS_REF_SLICE, item), text);
      ms_tooltip_add_line (markup, text->str);
      describe_slice (scene, markup, scene->timeline, place);
      ms_tooltip_add_line (markup, ms_timeline_get_lane (scene->timeline, place.lane)->name);
    }
  else if (scene->timeline->has_seam && y >= scene->ruler.y
           && fabs (x - ms_timeline_scene_get_x (scene, 0)) < MARKER_REACH)
    ms_tooltip_add_line (markup, _ ("An unknown time passed between the host’s records and the device’s"));
  else if (band != NULL && band->lane != MS_NONE)
    describe_lane (scene, markup, ms_timeline_get_lane (scene->timeline, band->lane), x);
  return g_string_free (markup, markup->len == 0);
}

void
ms_timeline_view_class_add_input (MsTimelineViewClass *klass)
{
  MsCanvasClass *canvas_class = MS_CANVAS_CLASS (klass);

  canvas_class->click = on_click;
  canvas_class->hover = on_hover;
  canvas_class->drag = on_drag;
  canvas_class->key = on_key;
  canvas_class->make_menu = make_menu;
  canvas_class->make_tooltip = make_tooltip;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "timeline.marker", NULL, on_menu_action);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "timeline.pin", "u", on_menu_action);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "timeline.fold", "(uu)", on_menu_action);
}
