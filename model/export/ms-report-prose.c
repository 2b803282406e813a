/* Reports for people: aligned text and Markdown. */

#include "model/export/ms-put.h"
#include "model/export/ms-report-writer.h"

/* A longer cell overflows its column, so that it does not widen every row. */
#define MAX_COLUMN_WIDTH 80

void
ms_append_markdown (GString *out, const char *text)
{
  g_autoptr (GString) printable = g_string_new (NULL);

  ms_append_printable (printable, text);
  for (const char *at = printable->str; *at != '\0'; at++)
    {
      gboolean inside_word =
          *at == '_' && at > printable->str && g_ascii_isalnum (at[-1]) && g_ascii_isalnum (at[1]);

      if (strchr ("\\`*_[]<>|&~#$", *at) != NULL && !inside_word)
        g_string_append_c (out, '\\');
      g_string_append_c (out, *at);
    }
}

/* In a terminal's columns. */
static gsize
measure (const char *text)
{
  gsize width = 0;

  while (text[width] != '\0' && (guchar) text[width] < 0x80)
    width++;
  for (text += width; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar c = g_utf8_get_char (text);

      width += c < 0x80 ? 1 : g_unichar_iszerowidth (c) ? 0 : 1 + (gsize) g_unichar_iswide (c);
    }
  return width;
}

static void
append_padded (GString *out, const char *text, gsize width, gboolean to_the_right)
{
  gsize used = measure (text), n_spaces = width > used ? width - used : 0;

  if (!to_the_right)
    ms_put (out, text);
  memset (ms_append_room (out, n_spaces), ' ', n_spaces);
  if (to_the_right)
    ms_put (out, text);
}

static void
end_line (GString *out)
{
  gsize length = out->len;

  while (length > 0 && out->str[length - 1] == ' ')
    length--;
  g_string_append_c (g_string_truncate (out, length), '\n');
}

/* Row -1 is the heading. */
static const char *
format_cell (const MsTable *table, gint64 row, guint column, GString *text, GString *scratch)
{
  g_string_truncate (text, 0);
  if (row < 0)
    ms_column_append_heading (text, &table->columns[column]);
  else
    ms_value_append (text, ms_table_get_cell (table, (guint32) row, column, scratch),
                     table->columns[column].unit);
  return text->str;
}

static void
write_text_table (const MsTable *table, MsOutput *out)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autofree gsize *widths = g_new0 (gsize, table->n_columns);

  for (guint column = 0; column < table->n_columns; column++)
    for (gint64 row = -1; row < table->n_rows && table->columns[column].title != NULL; row++)
      {
        gsize width = measure (format_cell (table, row, column, text, scratch));

        widths[column] = MAX (widths[column], MIN (width, MAX_COLUMN_WIDTH));
      }
  for (gint64 row = -1; row < table->n_rows && ms_output_drain (out); row++)
    {
      for (guint column = 0; column < table->n_columns; column++)
        if (table->columns[column].title != NULL)
          append_padded (ms_put (out->text, "  "), format_cell (table, row, column, text, scratch),
                         widths[column], ms_unit_is_numeric (table->columns[column].unit));
      end_line (out->text);
    }
}

static void
write_markdown_table (const MsTable *table, MsOutput *out)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (gint64 row = -1; row < table->n_rows && ms_output_drain (out); row++)
    {
      for (guint column = 0; column < table->n_columns; column++)
        if (table->columns[column].title != NULL)
          {
            ms_append_markdown (g_string_append (out->text, "| "),
                                format_cell (table, row, column, text, scratch));
            g_string_append_c (out->text, ' ');
          }
      g_string_append (out->text, "|\n");
      for (guint column = 0; column < table->n_columns && row < 0; column++)
        if (table->columns[column].title != NULL)
          g_string_append (out->text, ms_unit_is_numeric (table->columns[column].unit) ? "|--:" : "|---");
      if (row < 0)
        g_string_append (out->text, "|\n");
    }
}

static void
append_field_value (GString *out, const MsReport *report, guint index)
{
  const MsItem *item = ms_report_get_item (report, index);

  if (item->kind != MS_ITEM_FINDING || item->value.type != MS_VALUE_NULL)
    ms_value_append_with_unit (out, item->value, item->unit);
  if (item->kind == MS_ITEM_PART)
    g_string_append_printf (out, " (%.1f %%)",
                            ms_percent (ms_value_to_real (item->value), ms_report_get_whole (report, index)));
}

/* Blocks are separated by one empty line. @depth is that of a Markdown heading, or 0 for a paragraph. */
static void
write_block (MsOutput *out, gboolean *first, gboolean markdown, guint depth, const char *text)
{
  if (text == NULL)
    return;
  if (!*first)
    g_string_append_c (out->text, '\n');
  *first = FALSE;
  if (markdown && depth > 0)
    g_string_append_printf (out->text, "%.*s ", (int) depth, "####");
  (markdown ? ms_append_markdown : ms_append_printable) (out->text, text);
  g_string_append (out->text, markdown && depth > 2 ? "\n\n" : "\n");
}

static void
write_field (const MsReport *report, guint index, gboolean markdown, gsize width, GString *out)
{
  g_autoptr (GString) title = g_string_new (NULL);
  g_autoptr (GString) value = g_string_new (NULL);

  ms_append_printable (title, ms_report_get_item (report, index)->title);
  append_field_value (value, report, index);
  if (markdown)
    {
      ms_append_markdown (g_string_append (out, "- "), title->str);
      ms_append_markdown (g_string_append (out, ": "), value->str);
    }
  else
    {
      append_padded (g_string_append (out, "  "), title->str, width + 2, FALSE);
      g_string_append (out, value->str);
    }
  end_line (out);
  if (ms_report_get_item (report, index)->detail == NULL)
    return;
  (markdown ? ms_append_markdown : ms_append_printable) (g_string_append (out, markdown ? "  - " : "      "),
                                                         ms_report_get_item (report, index)->detail);
  end_line (out);
}

static void
write_report (const MsReport *report, gboolean markdown, guint depth, gboolean *first, MsOutput *out)
{
  g_autofree char *title = report->subtitle != NULL
                               ? g_strconcat (report->title, ": ", report->subtitle, NULL)
                               : g_strdup (report->title);
  gboolean in_list = FALSE;
  gsize width = 0;

  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (ms_item_has_value (item) && item->title != NULL)
        width = MAX (width, measure (item->title));
    }
  write_block (out, first, markdown, depth, title);
  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (item->title == NULL)
        continue;
      if (ms_item_has_value (item) && !in_list)
        g_string_append_c (out->text, '\n');
      if (ms_item_has_value (item))
        write_field (report, i, markdown, width, out->text);
      else if (item->kind == MS_ITEM_PARAGRAPH && in_list && !markdown)
        g_string_append_printf (out->text, "  %s\n", item->title);
      else
        write_block (out, first, markdown, item->kind == MS_ITEM_PARAGRAPH ? 0 : 3, item->title);
      if (item->kind == MS_ITEM_TABLE)
        (markdown ? write_markdown_table : write_text_table) (item->table, out);
      in_list = ms_item_has_value (item) || item->kind == MS_ITEM_HEADING
                || (item->kind == MS_ITEM_PARAGRAPH && in_list && !markdown);
    }
  for (guint i = 0; i < report->sections->len; i++)
    write_report (report->sections->pdata[i], markdown, depth + 1, first, out);
}

void
ms_report_write_text (const MsReport *report, MsOutput *out)
{
  write_report (report, FALSE, 1, &(gboolean){ TRUE }, out);
}

void
ms_report_write_markdown (const MsReport *report, MsOutput *out)
{
  write_report (report, TRUE, 1, &(gboolean){ TRUE }, out);
}
