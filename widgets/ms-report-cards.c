#include "widgets/ms-report-cards.h"

#include "model/core/ms-text.h"
#include "widgets/ms-plot-view.h"

#include <math.h>

#define ROWS_SHOWN 8
#define ROWS_ADDED 48
#define MAX_FIELDS 120
#define MAX_CHARACTERS 2000
#define SHORT_VALUE 22
#define LONGEST_WRAPPED_LINK 120

/* Without a least width, a label finds its own by wrapping after every letter, which is very slow. */
#define LEAST_WRAPPED_CHARACTERS 12
#define LONG_MICROSECONDS 1e3

GtkWidget *
ms_label_new (const char *text, const char *css_class, gboolean wraps)
{
  g_autofree char *head = g_strndup (text, 4 * MAX_CHARACTERS);
  g_autofree char *valid = g_utf8_make_valid (head, -1);
  g_autofree char *shown = g_utf8_substring (valid, 0, MIN (g_utf8_strlen (valid, -1), MAX_CHARACTERS));

  return g_object_new (
      GTK_TYPE_LABEL, "label", shown, "xalign", 0.0, "wrap", wraps, "wrap-mode", PANGO_WRAP_WORD_CHAR,
      "single-line-mode", !wraps, "ellipsize", wraps ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END,
      "width-chars", wraps ? (int) MIN (g_utf8_strlen (shown, -1), LEAST_WRAPPED_CHARACTERS) : -1,
      "max-width-chars", wraps ? 48 : -1, "css-classes", (const char *[]){ css_class, NULL }, NULL);
}

GtkWidget *
ms_message_label_new (const char *text)
{
  GtkWidget *label = ms_label_new (text, NULL, TRUE);

  g_object_set (label, "selectable", TRUE, "justify", GTK_JUSTIFY_CENTER, "xalign", 0.5, "halign",
                GTK_ALIGN_CENTER, "max-width-chars", 80, NULL);
  return label;
}

GMenuItem *
ms_menu_item_new (const char *text)
{
  g_autoptr (GString) label = g_string_new (NULL);

  ms_append_printable (label, text);
  g_string_replace (label, "_", "__", 0);
  return g_menu_item_new (label->str, NULL);
}

/* A sentence wraps, and a name or a shape is cut in the middle. */
static GtkWidget *
new_link_button (const char *text)
{
  gboolean wraps = strchr (text, ' ') != NULL && text[0] != '[' && strlen (text) < LONGEST_WRAPPED_LINK;
  GtkWidget *label = ms_label_new (text, NULL, wraps);

  if (!wraps)
    gtk_label_set_ellipsize (GTK_LABEL (label), PANGO_ELLIPSIZE_MIDDLE);

  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", label, "halign", GTK_ALIGN_START, "focus-on-click", FALSE,
                    "css-classes", (const char *[]){ "ref-link", NULL }, NULL);

  gtk_widget_set_cursor_from_name (button, "pointer");
  return button;
}

static GtkWidget *
new_link (const char *text, MsRef ref)
{
  GtkWidget *button = new_link_button (text);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "(uu)", ref.kind, ref.index);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), MS_SHOW_ACTION);
  return button;
}

typedef struct
{
  double share;
  MsColor color;
  double gap; /* the share that is left empty before it */
} Tile;

static void
draw_tiles (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const GArray *tiles = data;
  double x = 0;
  MsPen pen;

  ms_pen_begin (&pen, cr, ms_theme_get (FALSE), NULL, width, height, 1);
  ms_pen_tint (&pen, (MsRect){ 0, 0, width, height }, pen.theme->dim_text, 0.18);
  for (guint i = 0; i < tiles->len; i++)
    {
      const Tile *tile = &g_array_index (tiles, Tile, i);

      x += tile->gap * width;
      if (tile->share > 0)
        ms_pen_fill (&pen, (MsRect){ x, 0, MAX (tile->share * width, 1), height }, tile->color);
      x += tile->share * width;
    }
  ms_pen_end (&pen);
}

/* Takes @tiles. */
static GtkWidget *
new_tiled_bar (GArray *tiles, int width, int height)
{
  GtkWidget *area = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", width, "content-height", height,
                                  "valign", GTK_ALIGN_CENTER, "overflow", GTK_OVERFLOW_HIDDEN,
                                  "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, "css-classes",
                                  (const char *[]){ "tiled-bar", NULL }, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (area), draw_tiles, tiles, (GDestroyNotify) g_array_unref);
  return area;
}

static GtkWidget *
new_bar_of_parts (const MsReport *report, guint first)
{
  GArray *tiles = ms_array_new (Tile);
  double whole = ms_report_get_whole (report, first);

  for (guint i = first; i < report->items->len && ms_report_get_item (report, i)->kind == MS_ITEM_PART; i++)
    *ms_array_push (tiles, Tile) =
        (Tile){ ms_percent (ms_value_to_real (ms_report_get_item (report, i)->value), whole) / 100,
                ms_report_get_item (report, i)->color };
  return new_tiled_bar (tiles, 0, 16);
}

static GtkWidget *
new_gauge (Tile tile, int width, int height)
{
  return new_tiled_bar (g_array_append_vals (ms_array_new (Tile), &tile, 1), width, height);
}

/* The link is on the value if that is text, and else on the title. */
static GtkWidget *
new_line (const char *title, MsValue value, MsUnit unit, MsRef ref)
{
  g_autoptr (GString) text = g_string_new (NULL);

  if ((unit == MS_UNIT_US || unit == MS_UNIT_US_CHANGE)
      && fabs (ms_value_to_real (value)) >= LONG_MICROSECONDS)
    ms_append_duration (g_string_append (text, unit != MS_UNIT_US && ms_value_to_real (value) > 0 ? "+" : ""),
                        ms_value_to_real (value) / 1e6);
  else
    ms_value_append_with_unit (text, value, unit);

  gboolean is_long = g_utf8_strlen (text->str, -1) > SHORT_VALUE,
           links_value = ref.kind != MS_REF_NONE && ms_value_has_text (value) && !ms_unit_is_numeric (unit);
  GtkWidget *line =
      gtk_box_new (is_long ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, is_long ? 0 : 8);
  GtkWidget *left = ref.kind != MS_REF_NONE && !links_value
                        ? new_link (title, ref)
                        : ms_label_new (title, is_long ? "dim-label" : NULL, TRUE);
  GtkWidget *right = links_value ? new_link (text->str, ref) : ms_label_new (text->str, "numeric", is_long);

  gtk_widget_set_hexpand (left, TRUE);
  if (!links_value)
    g_object_set (right, "ellipsize", PANGO_ELLIPSIZE_NONE, "selectable", TRUE, "can-focus", FALSE, NULL);
  gtk_box_append (GTK_BOX (line), left);
  gtk_box_append (GTK_BOX (line), right);
  return line;
}

/* Returns the box to which its lines are to be added. */
static GtkBox *
add_card (GPtrArray *cards, const char *title)
{
  GtkWidget *group = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6),
            *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 6);

  gtk_widget_set_css_classes (card, (const char *[]){ "card", "fields", NULL });
  if (title != NULL)
    gtk_box_append (GTK_BOX (group), ms_label_new (title, "heading", TRUE));
  gtk_box_append (GTK_BOX (group), card);
  g_ptr_array_add (cards, group);
  return GTK_BOX (card);
}

static char *
describe_remainder (guint count)
{
  return g_strdup_printf (ngettext ("and %u more", "and %u more", count), count);
}

static void
add_remainder (GtkBox *card, guint count)
{
  g_autofree char *text = describe_remainder (count);

  if (count > 0)
    gtk_box_append (card, ms_label_new (text, "dim-label", FALSE));
}

static void add_rows (GtkBox *card, MsTable *table, guint32 first, guint32 most);

static void
on_more_clicked (GtkWidget *button, gpointer first)
{
  GtkWidget *card = gtk_widget_get_parent (button);

  add_rows (GTK_BOX (card), g_object_get_data (G_OBJECT (button), "table"), GPOINTER_TO_UINT (first),
            ROWS_ADDED);
  gtk_widget_child_focus (gtk_widget_get_next_sibling (button), GTK_DIR_TAB_FORWARD);
  gtk_widget_set_visible (button, FALSE);
}

static void
add_rows (GtkBox *card, MsTable *table, guint32 first, guint32 most)
{
  g_autoptr (GString) title = g_string_new (NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);
  guint32 end = table->n_rows - first > most + 1 ? first + most : table->n_rows;

  for (guint32 row = first; row < end; row++)
    {
      ms_value_append (g_string_truncate (title, 0), ms_table_get_cell (table, row, 0, scratch),
                       table->columns[0].unit);
      gtk_box_append (card, new_line (title->str, ms_table_get_cell (table, row, 1, scratch),
                                      table->columns[1].unit, ms_table_get_ref (table, row)));
    }
  if (end == table->n_rows)
    return;

  g_autofree char *text = describe_remainder (table->n_rows - end);
  GtkWidget *more = new_link_button (text);

  g_object_set_data_full (G_OBJECT (more), "table", ms_table_ref (table), (GDestroyNotify) ms_table_unref);
  g_signal_connect (more, "clicked", G_CALLBACK (on_more_clicked), GUINT_TO_POINTER (end));
  gtk_box_append (card, more);
}

static void
add_field (GtkBox *card, const MsReport *report, guint index)
{
  const MsItem *item = ms_report_get_item (report, index);
  GtkWidget *line = new_line (
      item->title,
      item->kind == MS_ITEM_FINDING && item->value.type == MS_VALUE_NULL ? ms_text ("") : item->value,
      item->unit, item->ref);

  if (item->kind == MS_ITEM_PART && (index == 0 || item[-1].kind != MS_ITEM_PART))
    gtk_box_append (card, new_bar_of_parts (report, index));
  if (item->kind == MS_ITEM_PART || item->kind == MS_ITEM_FINDING)
    gtk_box_prepend (GTK_BOX (line), new_gauge ((Tile){ 1, item->color }, 10, 10));
  if (item->kind == MS_ITEM_GAUGE || item->kind == MS_ITEM_FINDING)
    {
      GtkWidget *pair = gtk_box_new (GTK_ORIENTATION_VERTICAL, item->kind == MS_ITEM_GAUGE ? 3 : 0);
      GtkWidget *under =
          item->kind == MS_ITEM_GAUGE
              ? new_gauge ((Tile){ item->percent / 100, item->color, item->offset / 100 }, 0, 6)
              : ms_label_new (item->detail, "detail", TRUE);

      gtk_box_append (GTK_BOX (pair), line);
      gtk_box_append (GTK_BOX (pair), under);
      line = pair;
    }
  gtk_box_append (card, line);
}

GPtrArray *
ms_report_cards_new (const MsReport *report, gboolean with_tables)
{
  GPtrArray *cards = g_ptr_array_new ();
  GtkBox *card = NULL;
  guint count = MIN (report->items->len, MAX_FIELDS);

  for (guint i = 0; i < count; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (item->title == NULL && item->kind < MS_ITEM_PLOT)
        continue;
      if (item->kind == MS_ITEM_TABLE)
        {
          if (with_tables && item->table->n_rows > 0 && item->table->n_columns >= 2)
            add_rows (add_card (cards, item->table->title), item->table, 0, ROWS_SHOWN);
          card = NULL;
          continue;
        }
      /* Plots do not share a card, so that columns can be balanced. */
      if (item->kind == MS_ITEM_HEADING || card == NULL || (item->plot != NULL && item[-1].plot != NULL))
        card = add_card (cards, item->kind == MS_ITEM_HEADING ? item->title : NULL);
      if (item->kind == MS_ITEM_PARAGRAPH)
        gtk_box_append (card, ms_label_new (item->title, NULL, TRUE));
      else if (item->kind >= MS_ITEM_PLOT)
        gtk_box_append (card, ms_plot_view_new (item));
      else if (ms_item_has_value (item))
        add_field (card, report, i);
    }
  if (card != NULL)
    add_remainder (card, report->items->len - count);
  return cards;
}

void
ms_box_clear (GtkBox *box)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (box))) != NULL;)
    gtk_box_remove (box, child);
}
