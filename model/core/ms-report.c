#include "model/core/ms-report.h"

static void
clear_item (gpointer data)
{
  MsItem *item = data;

  g_free (item->title);
  g_free (item->detail);
  g_clear_pointer (&item->grid, ms_grid_unref);
  if (ms_value_has_text (item->value))
    g_free ((char *) item->value.text);
  g_clear_pointer (&item->table, ms_table_unref);
  g_clear_pointer (&item->plot, ms_plot_unref);
}

MsReport *
ms_report_new (const char *title)
{
  MsReport *self = g_atomic_rc_box_new0 (MsReport);

  self->title = g_strdup (title);
  self->items = ms_array_new (MsItem);
  g_array_set_clear_func (self->items, clear_item);
  self->sections = g_ptr_array_new_with_free_func ((GDestroyNotify) ms_report_unref);
  self->notices = ms_notices_new ();
  return self;
}

MsReport *
ms_report_ref (MsReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_report (gpointer report)
{
  MsReport *self = report;

  g_free (self->title);
  g_free (self->subtitle);
  g_array_unref (self->items);
  g_ptr_array_unref (self->sections);
  g_ptr_array_unref (self->notices);
  g_clear_pointer (&self->subject, self->free_subject);
}

void
ms_report_unref (MsReport *self)
{
  g_atomic_rc_box_release_full (self, clear_report);
}

void
ms_report_set_subtitle (MsReport *self, const char *format, ...)
{
  va_list args;

  g_free (self->subtitle);
  va_start (args, format);
  self->subtitle = g_strdup_vprintf (format, args);
  va_end (args);
}

static MsItem *
add_item (MsReport *self, MsItemKind kind, const char *key, const char *title)
{
  MsItem *item = ms_array_push (self->items, MsItem);

  *item = (MsItem){ .kind = kind, .key = key, .title = g_strdup (title) };
  return item;
}

void
ms_report_add_heading (MsReport *self, const char *title)
{
  add_item (self, MS_ITEM_HEADING, NULL, title);
}

void
ms_report_add_paragraph (MsReport *self, const char *text)
{
  add_item (self, MS_ITEM_PARAGRAPH, NULL, text);
}

MsItem *
ms_report_add (MsReport *self, const char *key, const char *title, MsUnit unit, MsValue value)
{
  MsItem *item = add_item (self, MS_ITEM_FIELD, key, title);

  if (ms_value_has_text (value))
    value.text = g_utf8_make_valid (value.text, -1);
  item->unit = unit;
  item->value = value;
  return item;
}

void
ms_report_add_count (MsReport *self, const char *key, const char *title, gint64 count)
{
  ms_report_add (self, key, title, MS_UNIT_NUMBER, ms_int (count));
}

MsItem *
ms_report_add_part (MsReport *self,
                    const char *key,
                    const char *title,
                    MsUnit unit,
                    MsValue value,
                    MsColor color)
{
  MsItem *item = ms_report_add (self, key, title, unit, value);

  item->kind = MS_ITEM_PART;
  item->color = color;
  return item;
}

MsItem *
ms_report_add_gauge (MsReport *self,
                     const char *key,
                     const char *title,
                     MsUnit unit,
                     MsValue value,
                     double percent,
                     MsColor color)
{
  MsItem *item = ms_report_add_part (self, key, title, unit, value, color);

  item->kind = MS_ITEM_GAUGE;
  item->percent = percent;
  return item;
}

MsItem *
ms_report_add_change (MsReport *self, const char *title, MsUnit unit, MsValue value, double share)
{
  MsItem *item = ms_report_add_gauge (self, NULL, title, unit, value, 50 * ABS (share),
                                      share > 0 ? MS_COLOR_GROWN : MS_COLOR_SHRUNK);

  item->offset = 50 + 50 * MIN (share, 0);
  return item;
}

void
ms_report_add_finding (MsReport *self,
                       const char *title,
                       const char *detail,
                       MsUnit unit,
                       MsValue value,
                       MsColor color,
                       MsRef ref)
{
  MsItem *item = ms_report_add_part (self, NULL, title, unit, value, color);

  item->kind = MS_ITEM_FINDING;
  item->detail = g_strdup (detail);
  item->ref = ref;
}

void
ms_report_add_grid (MsReport *self, MsGrid *grid)
{
  add_item (self, MS_ITEM_GRID, NULL, NULL)->grid = grid;
}

MsTable *
ms_report_add_table (MsReport *self, MsTable *table)
{
  return add_item (self, MS_ITEM_TABLE, table->key, table->title)->table = table;
}

void
ms_report_add_plot (MsReport *self, MsPlot *plot)
{
  add_item (self, MS_ITEM_PLOT, NULL, NULL)->plot = plot;
}

MsReport *
ms_report_add_section (MsReport *self, const char *key, MsReport *section)
{
  self->sections_key = key;
  g_ptr_array_add (self->sections, section);
  return section;
}

const MsItem *
ms_report_find (const MsReport *self, const char *key)
{
  for (guint i = 0; i < self->items->len; i++)
    if (g_strcmp0 (ms_report_get_item (self, i)->key, key) == 0)
      return ms_report_get_item (self, i);
  return NULL;
}

double
ms_report_get_whole (const MsReport *self, guint index)
{
  double whole = 0;

  while (index > 0 && ms_report_get_item (self, index - 1)->kind == MS_ITEM_PART)
    index--;
  for (; index < self->items->len && ms_report_get_item (self, index)->kind == MS_ITEM_PART; index++)
    whole += ms_value_to_real (ms_report_get_item (self, index)->value);
  return whole;
}

MsTable *
ms_report_get_main_table (const MsReport *self)
{
  for (guint i = 0; i < self->items->len; i++)
    if (ms_report_get_item (self, i)->kind == MS_ITEM_TABLE
        && (self->main_table == NULL || g_strcmp0 (ms_report_get_item (self, i)->key, self->main_table) == 0))
      return ms_report_get_item (self, i)->table;
  return self->sections->len > 0 ? ms_report_get_main_table (self->sections->pdata[self->sections->len - 1])
                                 : NULL;
}

void
ms_report_move_items (MsReport *self, guint position, MsReport *other)
{
  gsize count;
  g_autofree MsItem *items = g_array_steal (other->items, &count);

  g_array_insert_vals (self->items, position, items, (guint) count);
}
