#include "model/export/ms-html.h"

#include "model/export/ms-put.h"
#include "model/export/ms-report-writer.h"

void
ms_html_begin (GString *out, const char *title, const char *body_class)
{
  ms_put_markup (
      out,
      "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
      "'unsafe-inline'; script-src 'unsafe-inline'\">\n<title>",
      title);
  ms_put_asset (out, "</title>\n<style>\n", "page.css");
  ms_put (ms_put (ms_put (out, "</style>\n<body class=\""), body_class), "\">\n");
}

static void
put_element (GString *out, const char *tag, const char *text)
{
  if (text == NULL)
    return;
  ms_put_markup (ms_put (ms_put (out, "<"), tag), ">", text);
  ms_put (ms_put (ms_put (out, "</"), tag), ">");
}

static void
put_tile (GString *out, double percent, MsColor color)
{
  ms_put_pixels (out, "<i style=\"width:", CLAMP (percent, 0, 100));
  ms_put_color (out, "%;background:", color);
  ms_put (out, "\"></i>");
}

static void
put_field (const MsReport *report, guint index, GString *out)
{
  const MsItem *item = ms_report_get_item (report, index);
  g_autoptr (GString) value = g_string_new (NULL);

  if (item->kind == MS_ITEM_PART && (index == 0 || item[-1].kind != MS_ITEM_PART))
    {
      ms_put (out, "<div class=\"bar\">");
      for (guint i = index; i < report->items->len && ms_report_get_item (report, i)->kind == MS_ITEM_PART;
           i++)
        put_tile (out,
                  ms_percent (ms_value_to_real (ms_report_get_item (report, i)->value),
                              ms_report_get_whole (report, index)),
                  ms_report_get_item (report, i)->color);
      ms_put (out, "</div>");
    }
  ms_put (out, "<div class=\"field\">");
  if (item->kind == MS_ITEM_PART || item->kind == MS_ITEM_FINDING)
    put_tile (out, 100, item->color);
  put_element (out, "span", item->title);
  if (item->kind != MS_ITEM_FINDING || item->value.type != MS_VALUE_NULL)
    ms_value_append_with_unit (value, item->value, item->unit);
  put_element (out, "b", value->str);
  put_element (ms_put (out, "</div>"), "small", item->detail);
  if (item->kind == MS_ITEM_GAUGE)
    {
      ms_put_pixels (out, "<div class=\"bar thin\"><i style=\"width:", CLAMP (item->offset, 0, 100));
      put_tile (ms_put (out, "%\"></i>"), item->percent, item->color);
      ms_put (out, "</div>");
    }
}

static void
put_table (const MsTable *table, guint32 max_rows, MsOutput *out)
{
  g_autoptr (GString) text = g_string_new (NULL), scratch = g_string_new (NULL);

  ms_put (out->text, "<table>");
  for (gint64 row = -1; row < MIN (table->n_rows, max_rows) && ms_output_drain (out); row++)
    {
      MsRef ref = row >= 0 ? ms_table_get_ref (table, (guint32) row) : MS_NO_REF;

      if (ref.kind == MS_REF_NODE)
        ms_put_uint (out->text, "\n<tr data-node=", ref.index);
      ms_put (out->text, ref.kind == MS_REF_NODE ? ">" : "\n<tr>");
      for (guint column = 0; column < table->n_columns; column++)
        {
          if (table->columns[column].title == NULL)
            continue;
          if (row < 0)
            ms_column_append_heading (g_string_truncate (text, 0), &table->columns[column]);
          else
            ms_value_append (g_string_truncate (text, 0),
                             ms_table_get_cell (table, (guint32) row, column, scratch),
                             table->columns[column].unit);
          ms_put_markup (ms_put (out->text, row < 0 ? "<th" : "<td"),
                         ms_unit_is_numeric (table->columns[column].unit) ? " class=n>" : ">", text->str);
        }
    }
  ms_put (out->text, "</table>");
  if (table->n_rows > max_rows)
    {
      g_string_printf (text, ngettext ("and %u more", "and %u more", table->n_rows - max_rows),
                       table->n_rows - max_rows);
      put_element (out->text, "small", text->str);
    }
}

static void
put_grid (const MsGrid *grid, GString *out)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint32 row = 0; row < grid->n_rows; row++)
    {
      put_element (ms_put (out, "\n<div class=\"heat\">"), "span", grid->row_titles[row]);
      for (guint32 column = 0; column < grid->n_columns; column++)
        {
          const MsGridCell *cell = ms_grid_get (grid, row, column);

          g_string_printf (text, "%s: ", grid->column_titles[column]);
          ms_value_append_with_unit (
              text, ms_value_if (cell->count > 0, ms_real (ms_grid_cell_get_mean (cell))), grid->unit);
          ms_put_markup (out, "<i title=\"", text->str);
          if (cell->count > 0)
            ms_put_color (out, "\" style=\"background:", ms_grid_get_color (grid, row, column));
          ms_put (out, "\"></i>");
        }
      ms_put (out, "</div>");
    }
}

void
ms_html_put_report (const MsReport *report, guint32 max_rows, MsOutput *out)
{
  gboolean is_open = FALSE;

  for (guint i = 0; i < report->items->len; i++)
    {
      const MsItem *item = ms_report_get_item (report, i);
      gboolean is_titled = item->kind == MS_ITEM_HEADING || item->kind == MS_ITEM_TABLE;

      if (item->title == NULL && item->kind != MS_ITEM_GRID)
        continue;
      if (is_titled || !is_open)
        ms_put (out->text, is_open ? "</section>\n<section>" : "<section>");
      is_open = TRUE;
      put_element (out->text, item->kind == MS_ITEM_PARAGRAPH ? "p" : "h3",
                   is_titled || item->kind == MS_ITEM_PARAGRAPH ? item->title : NULL);
      if (item->kind == MS_ITEM_TABLE)
        put_table (item->table, max_rows, out);
      else if (item->kind == MS_ITEM_GRID)
        put_grid (item->grid, out->text);
      else if (ms_item_has_value (item))
        put_field (report, i, out->text);
    }
  ms_put (out->text, is_open ? "</section>\n" : "");
}

void
ms_html_write_report (const MsReport *report, const char *caption, const GString *png, MsOutput *out)
{
  ms_html_begin (out->text,
                 caption != NULL         ? caption
                 : report->title != NULL ? report->title
                                         : "Makespan",
                 "report");
  put_element (out->text, "small", caption);
  for (guint i = 0; i <= report->sections->len; i++)
    {
      const MsReport *part = i == 0 ? report : report->sections->pdata[i - 1];

      put_element (out->text, i == 0 ? "h1" : "h2", part->title);
      put_element (out->text, "p", part->subtitle);
      ms_put (out->text, "\n<main>");
      ms_html_put_report (part, G_MAXUINT32, out);
      ms_put (out->text, "</main>\n");
    }
  if (png != NULL)
    {
      g_autofree char *encoded = g_base64_encode ((const guchar *) png->str, png->len);

      ms_put_markup (out->text, "<img alt=\"", _ ("Timeline"));
      ms_put (ms_put (ms_put (out->text, "\" src=\"data:image/png;base64,"), encoded), "\">\n");
    }
}

void
ms_report_write_html (const MsReport *report, MsOutput *out)
{
  ms_html_write_report (report, NULL, NULL, out);
}
