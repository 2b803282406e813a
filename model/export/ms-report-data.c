/* Reports for programs: JSON and CSV. */

#include "model/core/ms-text.h"
#include "model/export/ms-report-writer.h"
#include "model/io/ms-json-writer.h"

#include <math.h>

static void
append_json_value (GString *out, MsValue value)
{
  if (value.type == MS_VALUE_TEXT)
    ms_json_append_string (out, value.text);
  else if (value.type == MS_VALUE_LIST)
    g_string_append (out, value.text);
  else if (value.type == MS_VALUE_BOOL)
    g_string_append (out, value.integer ? "true" : "false");
  else if (value.type == MS_VALUE_INT)
    ms_append_int (out, value.integer);
  else if (value.type == MS_VALUE_REAL && isfinite (value.real))
    ms_append_real (out, value.real);
  else if (value.type == MS_VALUE_ID)
    {
      ms_append_uint (g_string_append_c (out, '"'), value.id);
      g_string_append_c (out, '"');
    }
  else
    g_string_append (out, "null");
}

/* Starts a member or an element on a line of its own. */
static void
start_line (GString *out, gboolean first, guint depth)
{
  g_string_append (out, first ? "\n" : ",\n");
  while (depth-- > 0)
    g_string_append (out, "  ");
}

static void
append_key (GString *out, const char *key)
{
  g_string_append (g_string_append (g_string_append_c (out, '"'), key), "\": ");
}

static void
write_json_table (const MsTable *table, MsOutput *out, guint depth)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  g_string_append_c (out->text, '[');
  for (guint32 row = 0; row < table->n_rows && ms_output_drain (out); row++)
    {
      const char *separator = "{";

      start_line (out->text, row == 0, depth + 1);
      for (guint column = 0; column < table->n_columns; column++)
        {
          if (table->columns[column].key == NULL)
            continue;
          append_key (g_string_append (out->text, separator), table->columns[column].key);
          append_json_value (out->text, ms_table_get_cell (table, row, column, scratch));
          separator = ", ";
        }
      g_string_append_c (out->text, '}');
    }
  if (table->n_rows > 0)
    start_line (out->text, TRUE, depth);
  g_string_append_c (out->text, ']');
}

static void
write_json_object (const MsReport *report, MsOutput *out, guint depth)
{
  gboolean first = TRUE;

  g_string_append_c (out->text, '{');
  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (item->key == NULL)
        continue;
      start_line (out->text, first, depth + 1);
      append_key (out->text, item->key);
      if (item->kind == MS_ITEM_TABLE)
        write_json_table (item->table, out, depth + 1);
      else
        append_json_value (out->text, item->value);
      first = FALSE;
    }
  if (report->sections_key != NULL)
    {
      start_line (out->text, first, depth + 1);
      append_key (out->text, report->sections_key);
      g_string_append_c (out->text, '[');
      for (guint i = 0; i < report->sections->len; i++)
        {
          start_line (out->text, i == 0, depth + 2);
          write_json_object (report->sections->pdata[i], out, depth + 2);
        }
      start_line (out->text, TRUE, depth + 1);
      g_string_append_c (out->text, ']');
    }
  start_line (out->text, TRUE, depth);
  g_string_append_c (out->text, '}');
}

void
ms_report_write_json (const MsReport *report, MsOutput *out)
{
  write_json_object (report, out, 0);
  g_string_append_c (out->text, '\n');
}

static void
append_csv_text (GString *out, const char *text)
{
  g_autoptr (GString) printable = g_string_new (NULL);

  /* A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first. */
  if (*text != '\0' && strchr ("=+-@", text[strspn (text, " ")]) != NULL && text[strspn (text, " ")] != '\0')
    g_string_append_c (printable, '\'');
  ms_append_printable (printable, text);

  gboolean quoted = strpbrk (printable->str, ",\";") != NULL;

  g_string_replace (printable, "\"", "\"\"", 0);
  g_string_append_printf (out, quoted ? "\"%s\"" : "%s", printable->str);
}

/* Each cell is followed by a comma, and end_csv_line() takes the last one back. */
static void
append_csv_cell (GString *out, MsValue value)
{
  if (ms_value_has_text (value))
    append_csv_text (out, value.text);
  else if (value.type == MS_VALUE_ID)
    ms_append_uint (out, value.id);
  else if (value.type != MS_VALUE_NULL && (value.type != MS_VALUE_REAL || isfinite (value.real)))
    append_json_value (out, value);
  g_string_append_c (out, ',');
}

static void
end_csv_line (GString *out)
{
  if (out->len > 0 && out->str[out->len - 1] == ',')
    g_string_truncate (out, out->len - 1);
  g_string_append_c (out, '\n');
}

/* Appends the keys or the values of the fields among the first @count items. */
static void
append_csv_fields (GString *out, const MsReport *report, guint count, gboolean keys)
{
  for (guint i = 0; i < count; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (item->key != NULL && ms_item_has_value (item))
        append_csv_cell (out, keys ? ms_text (item->key) : item->value);
    }
}

/* A NULL @table stands for the fields of @owner. */
static void
write_csv_rows (const MsReport *owner, const MsTable *table, gboolean with_header, MsOutput *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  guint n_fields = table != NULL ? owner->n_identifying : owner->items->len;

  for (gint64 row = with_header ? -1 : 0; row < (table != NULL ? table->n_rows : 1) && ms_output_drain (out);
       row++)
    {
      append_csv_fields (out->text, owner, n_fields, row < 0);
      for (guint column = 0; table != NULL && column < table->n_columns; column++)
        if (table->columns[column].key != NULL)
          append_csv_cell (out->text, row < 0 ? ms_text (table->columns[column].key)
                                              : ms_table_get_cell (table, (guint32) row, column, scratch));
      end_csv_line (out->text);
    }
}

static const MsTable *
find_table (const MsReport *report, const char *key)
{
  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (item->kind == MS_ITEM_TABLE && item->key != NULL && (key == NULL || strcmp (item->key, key) == 0))
        return item->table;
    }
  return NULL;
}

static gboolean
refuse_table (const MsReport *report, const char *key, GError **error)
{
  g_autoptr (GString) keys = g_string_new (MS_SUMMARY_TABLE);

  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);

      if (item->kind == MS_ITEM_TABLE && item->key != NULL)
        g_string_append_printf (keys, ", %s", item->key);
    }
  return ms_fail (error, MS_ERROR_USAGE, _ ("this report has no table “%s”; it has %s"), key, keys->str);
}

gboolean
ms_report_write_csv (const MsReport *report, const char *key, MsOutput *out, GError **error)
{
  const MsReport *const *owners =
      report->sections->len > 0 ? (const MsReport *const *) report->sections->pdata : &report;

  key = key != NULL ? key : owners[0]->main_table;
  if (key != NULL && strcmp (key, MS_SUMMARY_TABLE) != 0 && find_table (owners[0], key) == NULL)
    return refuse_table (owners[0], key, error);
  for (guint i = 0; i < MAX (report->sections->len, 1); i++)
    write_csv_rows (owners[i], find_table (owners[i], key), i == 0, out);
  return TRUE;
}

void
ms_table_write (MsTable *table, MsReportFormat format, MsOutput *out)
{
  g_autoptr (MsReport) report = ms_report_new (NULL);

  ms_report_add_table (report, ms_table_ref (table));
  if (format == MS_REPORT_CSV)
    ms_report_write_csv (report, NULL, out, NULL);
  else if (format == MS_REPORT_JSON)
    ms_report_write_json (report, out);
  else
    (format == MS_REPORT_TEXT ? ms_report_write_text : ms_report_write_markdown) (report, out);
}
