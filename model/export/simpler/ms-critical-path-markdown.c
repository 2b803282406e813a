#include "model/export/simpler/ms-critical-path-markdown.h"

#include "model/analysis/ms-critical-path.h"

static double
get (const MsReport *run, const char *key)
{
  return ms_value_to_real (ms_report_find (run, key)->value);
}

/* Appends a time in ms and its share of the makespan. */
static void
append_time (GString *out, const MsReport *run, const char *key)
{
  g_string_append_printf (out, "%.3f ms (%.1f%%)", get (run, key) / 1e3,
                          ms_percent (get (run, key), get (run, "makespan_us")));
}

static void
write_stalls (const MsReport *run, GString *out)
{
  static const char *const keys[MS_N_STALL_KINDS] = { "data_wait_us", "core_wait_us", "front_gap_us" };
  MsKeyed order[MS_N_STALL_KINDS];

  for (guint32 kind = 0; kind < MS_N_STALL_KINDS; kind++)
    order[kind] = (MsKeyed){ ~ms_real_key (get (run, keys[kind])), kind };
  ms_sort_keyed (order, MS_N_STALL_KINDS);
  for (int i = 0; i < MS_N_STALL_KINDS && get (run, keys[order[i].index]) > 0; i++)
    {
      g_string_append_printf (out, "    - %s: ", ms_stall_get_name (order[i].index));
      append_time (out, run, keys[order[i].index]);
      g_string_append_c (out, '\n');
    }
}

static void
write_summary (const MsReport *run, GString *out)
{
  g_string_append_printf (out, "- %s: %.0f\n- %s: %.0f\n", _ ("Tasks"), get (run, "tasks"),
                          _ ("Edges that held"), get (run, "edges"));
  g_string_append_printf (out, "- %s: %.3f ms\n- %s: ", _ ("Makespan"), get (run, "makespan_us") / 1e3,
                          _ ("Static path"));
  append_time (out, run, "static_us");
  g_string_append_printf (out, "\n  - %s: %.0f\n- %s\n", _ ("Tasks"), get (run, "static_tasks"),
                          _ ("Observed path"));
  g_string_append_printf (out, "  - %s: %.0f\n  - %s: ", _ ("Tasks"), get (run, "observed_tasks"),
                          _ ("Compute"));
  append_time (out, run, "compute_us");
  g_string_append_printf (out, "\n  - %s: ", _ ("Stall"));
  append_time (out, run, "stall_us");
  g_string_append_c (out, '\n');
  write_stalls (run, out);
}

static void
write_families (const MsTable *table, GString *scratch, GString *out)
{
  g_string_append_printf (out, "\n### %s\n\n| %s | %s ms | %s | %s ms | %s |\n|---|--:|--:|--:|--:|\n",
                          table->title, _ ("Family"), _ ("Compute"), _ ("Share of makespan"), _ ("Stall"),
                          _ ("Tasks"));
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      ms_append_markdown (g_string_append (out, "| "),
                          ms_table_find_cell (table, row, "family", scratch).text);
      g_string_append_printf (out, " | %.3f | %.1f%% | %.3f | %" G_GINT64_FORMAT " |\n",
                              ms_table_find_cell (table, row, "compute_us", scratch).real / 1e3,
                              ms_table_find_cell (table, row, "compute_pct", scratch).real,
                              ms_table_find_cell (table, row, "stall_us", scratch).real / 1e3,
                              ms_table_find_cell (table, row, "tasks", scratch).integer);
    }
}

static void
write_path (const MsTable *table, double makespan, GString *scratch, MsOutput *out)
{
  static const char *const times[] = { "duration_us", "compute_us", "stall_us" };

  g_string_append_printf (out->text,
                          "\n### %s\n\n| # | %s | %s | %s µs | %% | %s µs | %% | %s µs | %% | %s "
                          "|\n|--:|---|---|--:|--:|--:|--:|--:|--:|---|\n",
                          table->title, _ ("Task"), _ ("Name"), _ ("Duration"), _ ("Compute"), _ ("Stall"),
                          _ ("Kind of stall"));
  for (guint32 row = 0; row < table->n_rows && ms_output_drain (out); row++)
    {
      g_string_append_printf (out->text, "| %u | %s | ", row,
                              ms_table_find_cell (table, row, "task", scratch).text);
      ms_append_markdown (out->text, ms_table_find_cell (table, row, "name", scratch).text);
      for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
        {
          double time = ms_table_find_cell (table, row, times[i], scratch).real;

          g_string_append_printf (out->text, " | %.1f | %.2f%%", time, ms_percent (time, makespan));
        }
      g_string_append_printf (out->text, " | %s |\n",
                              ms_table_find_cell (table, row, "stall_us", scratch).real > 0
                                  ? ms_table_find_cell (table, row, "kind", scratch).text
                                  : "");
    }
}

void
ms_critical_path_write_markdown (const MsReport *report, MsOutput *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  g_string_append_printf (out->text, "# %s\n\n%s", report->title,
                          _ ("- The **static path** is the least time that the graph could take, with "
                             "unlimited cores and a free scheduler.\n"
                             "- The **observed path** is what held this run up. Its compute and stalls add "
                             "up to the makespan. A stall is one of:\n"
                             "  - `data-wait`: from the end of a producer to the start of its consumer;\n"
                             "  - `core-wait`: from the end of the task before on the same core;\n"
                             "  - `front-gap`: from the start of the run to the first task of the path.\n"));
  for (guint i = 0; i < report->sections->len; i++)
    {
      const MsReport *run = report->sections->pdata[i];

      ms_append_markdown (g_string_append (out->text, "\n## "), run->title);
      write_summary (run, g_string_append (out->text, "\n\n"));
      write_families (ms_report_find (run, "families")->table, scratch, out->text);
      write_path (ms_report_find (run, "observed_path")->table, get (run, "makespan_us"), scratch, out);
    }
}
