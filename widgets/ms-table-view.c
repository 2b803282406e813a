#include "widgets/ms-table-view.h"

#include "widgets/ms-work.h"
#include "widgets/paint/ms-table-painter.h"

#define ROWS_OF_CONTEXT 3

struct _MsTableView
{
  MsCanvas parent_instance;

  MsTable *table, *shown;
  MsTableScene scene;
  char *filter, *placeholder;
  MsRef selection, alias;
  MsJob *arranging;
};

G_DEFINE_FINAL_TYPE (MsTableView, ms_table_view, MS_TYPE_CANVAS)

static const MsTableScene *
get_scene (MsTableView *self)
{
  self->scene.viewport = ms_canvas_get_viewport (MS_CANVAS (self));
  return &self->scene;
}

static MsExtent
ms_table_view_arrange (MsCanvas *canvas, int width, int height)
{
  MsTableView *self = MS_TABLE_VIEW (canvas);

  if (self->table == NULL)
    return (MsExtent){ .area = { 0, 0, width, height } };
  ms_table_scene_arrange (&self->scene, self->table, ms_canvas_get_fonts (canvas), width);

  double row = self->scene.row_height;

  return (MsExtent){ .area = { 0, row, width, MAX (height - row, 1) },
                     .content = { 0, 0, g_array_index (self->scene.edges, double, self->table->n_columns),
                                  row * self->shown->n_rows } };
}

static void
ms_table_view_paint (MsCanvas *canvas, MsPen *pen)
{
  MsTableView *self = MS_TABLE_VIEW (canvas);
  const char *text =
      self->table != NULL && self->table->n_rows > 0 ? _ ("No row matches the filter.") : self->placeholder;

  if (self->shown != NULL && self->shown->n_rows > 0)
    {
      ms_table_paint (get_scene (self), pen);
      return;
    }

  ms_pen_fill (pen, (MsRect){ 0, 0, pen->width, pen->height }, pen->theme->background);
  ms_pen_message (pen, text);
}

static gboolean
is_selected (MsTableView *self, guint32 row)
{
  MsRef ref = ms_table_get_ref (self->shown, row);

  return ref.kind != MS_REF_NONE && (ms_ref_equal (ref, self->selection) || ms_ref_equal (ref, self->alias));
}

static void
find_selection (MsTableView *self)
{
  guint32 count = self->shown != NULL && self->selection.kind != MS_REF_NONE ? self->shown->n_rows : 0,
          row = 0;

  if (self->scene.current < count && is_selected (self, self->scene.current))
    return;
  while (row < count && !is_selected (self, row))
    row++;
  self->scene.current = row < count ? row : MS_NONE;
}

static void
scroll_to_current (MsTableView *self)
{
  if (self->scene.current != MS_NONE)
    ms_canvas_scroll_to (MS_CANVAS (self), (MsRect){ 0, self->scene.current * self->scene.row_height, -1,
                                                     self->scene.row_height });
  ms_canvas_repaint (MS_CANVAS (self));
}

static void
ms_table_view_frame (MsCanvas *canvas)
{
  const MsTableScene *scene = get_scene (MS_TABLE_VIEW (canvas));

  if (scene->current != MS_NONE)
    ms_canvas_set_viewport (
        canvas, (MsViewport){ scene->viewport.x,
                              ((double) scene->current - ROWS_OF_CONTEXT) * scene->row_height, 1, 1 });
}

static void
show_rows (gpointer owner, gpointer rows, const GError *error)
{
  MsTableView *self = owner;

  g_clear_pointer (&self->shown, ms_table_unref);
  self->scene.table = self->shown = rows;
  self->scene.current = self->scene.hovered = MS_NONE;
  find_selection (self);
  ms_canvas_rearrange (MS_CANVAS (self));
  ms_canvas_set_viewport (MS_CANVAS (self), (MsViewport){ get_scene (self)->viewport.x, 0, 1, 1 });
}

typedef struct
{
  MsTable *table;
  MsTableOrder order; /* owns its filter */
} Request;

static gpointer
arrange_rows (gpointer data, MsJob *job, GError **error)
{
  Request *request = data;

  return ms_table_arrange (request->table, request->order, job, error);
}

static void
free_request (gpointer data)
{
  Request *request = data;

  ms_table_unref (request->table);
  g_free ((char *) request->order.filter);
  g_free (request);
}

static void
update_rows (MsTableView *self)
{
  static const MsWork work = { arrange_rows, free_request, (GDestroyNotify) ms_table_unref, show_rows };
  Request request = { self->table, self->scene.order };

  ms_work_cancel (&self->arranging);
  if (self->table == NULL || (request.order.column < 0 && (self->filter == NULL || *self->filter == '\0')))
    {
      show_rows (self, self->table != NULL ? ms_table_ref (self->table) : NULL, NULL);
      return;
    }
  ms_table_ref (request.table);
  request.order.filter = g_strdup (self->filter);
  ms_work_start (&self->arranging, &work, self, g_memdup2 (&request, sizeof request));
}

/* Numbers sort largest first, then the other way, and then not at all. */
static void
cycle_sort (MsTableView *self, int column)
{
  MsTableOrder *order = &self->scene.order;
  gboolean first_way = ms_unit_is_numeric (self->table->columns[column].unit);

  if (order->column != column)
    *order = (MsTableOrder){ NULL, column, first_way };
  else
    *order = (MsTableOrder){ NULL, order->descending == first_way ? column : -1, !first_way };
  update_rows (self);
}

/* Appends the cells of a row, in full, between tabs or lines. */
static void
append_row (MsTableView *self, guint32 row, const char *separator, GString *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (guint i = 0; i < self->shown->n_columns; i++)
    if (self->shown->columns[i].title != NULL)
      ms_value_append_with_unit (g_string_append (out, out->len > 0 ? separator : ""),
                                 ms_table_get_cell (self->shown, row, i, scratch),
                                 self->shown->columns[i].unit);
}

static void
choose_row (MsTableView *self, guint32 row, gboolean activate)
{
  g_autoptr (GString) text = g_string_new (NULL);
  MsRef ref = ms_table_get_ref (self->shown, row);

  self->scene.current = row;
  append_row (self, row, ", ", text);
  ms_canvas_announce (MS_CANVAS (self), text->str);
  scroll_to_current (self);
  if (ref.kind != MS_REF_NONE)
    (activate ? ms_canvas_emit_activated : ms_canvas_emit_chosen) (MS_CANVAS (self), ref);
}

static void
ms_table_view_click (MsCanvas *canvas, double x, double y, int n_clicks)
{
  MsTableView *self = MS_TABLE_VIEW (canvas);
  guint32 row = self->shown != NULL ? ms_table_scene_find_row (get_scene (self), y) : MS_NONE;

  if (row != MS_NONE)
    choose_row (self, row, n_clicks == 2);
  else if (self->shown != NULL && y < self->scene.row_height
           && ms_table_scene_find_column (&self->scene, x) >= 0)
    cycle_sort (self, ms_table_scene_find_column (&self->scene, x));
}

static void
ms_table_view_hover (MsCanvas *canvas, double x, double y)
{
  MsTableView *self = MS_TABLE_VIEW (canvas);
  guint32 row = self->shown != NULL ? ms_table_scene_find_row (get_scene (self), y) : MS_NONE;

  if (row != self->scene.hovered)
    ms_canvas_repaint (canvas);
  self->scene.hovered = row;
}

static gboolean
ms_table_view_key (MsCanvas *canvas, guint key, GdkModifierType modifiers)
{
  MsTableView *self = MS_TABLE_VIEW (canvas);
  gint64 row = self->scene.current == MS_NONE ? -1 : (gint64) self->scene.current;

  if (self->shown == NULL || self->shown->n_rows == 0)
    return FALSE;
  if (key == GDK_KEY_c && modifiers == GDK_CONTROL_MASK)
    return gtk_widget_activate_action (GTK_WIDGET (self), "table.copy-row", NULL);
  if (modifiers != 0)
    return FALSE;

  gint64 page = MAX ((gint64) (gtk_widget_get_height (GTK_WIDGET (self)) / self->scene.row_height) - 2, 1);
  gboolean enter = key == GDK_KEY_Return || key == GDK_KEY_KP_Enter;

  if (key == GDK_KEY_Up || key == GDK_KEY_Page_Up)
    row -= key == GDK_KEY_Up ? 1 : page;
  else if (key == GDK_KEY_Down || key == GDK_KEY_Page_Down)
    row += key == GDK_KEY_Down ? 1 : page;
  else if (key == GDK_KEY_Home || key == GDK_KEY_End)
    row = key == GDK_KEY_Home ? 0 : self->shown->n_rows;
  else if (!enter)
    return FALSE;
  choose_row (self, (guint32) CLAMP (row, 0, (gint64) self->shown->n_rows - 1), enter);
  return TRUE;
}

static char *
ms_table_view_make_tooltip (MsCanvas *canvas, double x, double y)
{
  MsTableView *self = MS_TABLE_VIEW (canvas);
  guint32 row = self->shown != NULL ? ms_table_scene_find_row (get_scene (self), y) : MS_NONE;
  int column = row != MS_NONE ? ms_table_scene_find_column (&self->scene, x) : -1;
  g_autoptr (GString) scratch = g_string_new (NULL);
  MsValue value = column >= 0 ? ms_table_get_cell (self->shown, row, (guint) column, scratch) : ms_null ();

  /* Shorter text is never cut. */
  if (!ms_value_has_text (value) || strlen (value.text) < 20)
    return NULL;

  GString *markup = g_string_new (NULL);

  ms_tooltip_add_line (markup, value.text);
  return g_string_free (markup, FALSE);
}

static GMenuModel *
ms_table_view_make_menu (MsCanvas *canvas, double x, double y)
{
  MsTableView *self = MS_TABLE_VIEW (canvas);
  g_autoptr (GMenu) columns = g_menu_new ();

  if (self->shown == NULL)
    return NULL;

  GMenu *menu = g_menu_new ();
  guint32 row = ms_table_scene_find_row (get_scene (self), y);

  if (row != MS_NONE)
    choose_row (self, row, FALSE);
  for (guint i = 0; i < self->table->n_columns; i++)
    {
      g_autofree char *action = g_strdup_printf ("table.sort(%u)", i);

      if (self->table->columns[i].title != NULL)
        g_menu_append (columns, _ (self->table->columns[i].title), action);
    }
  if (self->scene.current != MS_NONE)
    g_menu_append (menu, _ ("Copy Row"), "table.copy-row");
  g_menu_append_section (menu, _ ("Sort By"), G_MENU_MODEL (columns));
  return G_MENU_MODEL (menu);
}

static void
on_sort (GtkWidget *widget, const char *name, GVariant *column)
{
  MsTableView *self = MS_TABLE_VIEW (widget);

  if (self->table != NULL && (guint) g_variant_get_int32 (column) < self->table->n_columns)
    cycle_sort (self, g_variant_get_int32 (column));
}

static void
on_copy_row (GtkWidget *widget, const char *name, GVariant *unused)
{
  MsTableView *self = MS_TABLE_VIEW (widget);
  g_autoptr (GString) text = g_string_new (NULL);

  if (self->scene.current == MS_NONE)
    return;
  append_row (self, self->scene.current, "\t", text);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text->str);
}

void
ms_table_view_set_table (MsTableView *self, MsTable *table, const char *placeholder)
{
  g_autoptr (MsTable) old = self->table;

  if (old == NULL || table == NULL || old->columns != table->columns || old->n_columns != table->n_columns)
    self->scene.order.column = -1;
  self->table = table != NULL ? ms_table_ref (table) : NULL;
  g_free (self->placeholder);
  self->placeholder = placeholder != NULL ? g_utf8_make_valid (placeholder, -1) : NULL;
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  table != NULL && table->title != NULL ? table->title : _ ("Table"), -1);
  show_rows (self, table != NULL ? ms_table_ref (table) : NULL, NULL);
  update_rows (self);
}

void
ms_table_view_set_filter (MsTableView *self, const char *filter)
{
  g_free (self->filter);
  self->filter = g_strdup (filter);
  update_rows (self);
}

void
ms_table_view_set_selection (MsTableView *self, MsRef ref, MsRef alias)
{
  self->selection = ref;
  self->alias = alias;
  find_selection (self);
  scroll_to_current (self);
}

void
ms_table_view_go_to (MsTableView *self, guint32 row)
{
  self->scene.current = self->shown == self->table ? row : ms_table_find_arranged (self->shown, row);
  ms_canvas_start_afresh (MS_CANVAS (self));
}

guint32
ms_table_view_get_current (MsTableView *self)
{
  guint32 row = self->scene.current;

  return self->shown == self->table || row == MS_NONE ? row : ms_table_get_original_row (self->shown, row);
}

MsTable *
ms_table_view_get_table (MsTableView *self)
{
  return self->shown;
}

static void
ms_table_view_dispose (GObject *object)
{
  ms_work_cancel (&MS_TABLE_VIEW (object)->arranging);
  G_OBJECT_CLASS (ms_table_view_parent_class)->dispose (object);
}

static void
ms_table_view_finalize (GObject *object)
{
  MsTableView *self = MS_TABLE_VIEW (object);

  g_clear_pointer (&self->table, ms_table_unref);
  g_clear_pointer (&self->shown, ms_table_unref);
  g_array_unref (self->scene.edges);
  g_free (self->filter);
  g_free (self->placeholder);
  G_OBJECT_CLASS (ms_table_view_parent_class)->finalize (object);
}

static void
ms_table_view_class_init (MsTableViewClass *klass)
{
  MsCanvasClass *canvas_class = MS_CANVAS_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ms_table_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = ms_table_view_finalize;
  canvas_class->arrange = ms_table_view_arrange;
  canvas_class->paint = ms_table_view_paint;
  canvas_class->frame = ms_table_view_frame;
  canvas_class->click = ms_table_view_click;
  canvas_class->hover = ms_table_view_hover;
  canvas_class->key = ms_table_view_key;
  canvas_class->make_tooltip = ms_table_view_make_tooltip;
  canvas_class->make_menu = ms_table_view_make_menu;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "table.sort", "i", on_sort);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "table.copy-row", NULL, on_copy_row);
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (klass), GTK_ACCESSIBLE_ROLE_TABLE);
}

static void
ms_table_view_init (MsTableView *self)
{
  self->scene = (MsTableScene){ .order.column = -1,
                                .current = MS_NONE,
                                .hovered = MS_NONE,
                                .edges = ms_array_new (double),
                                .row_height = 1 };
}
