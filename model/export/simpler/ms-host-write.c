#include "model/export/simpler/ms-host-write.h"

#include "model/io/ms-decimal.h"

/* Appends attributes as members, the first after @separator. Those in @reserved are left out. */
static void
put_attributes (GString *out,
                const MsHostLog *log,
                const MsHostSpan *span,
                const char *separator,
                const char *const *reserved)
{
  const char *cursor = ms_string_pool_get (log->texts, span->attributes);
  MsText key, value;

  while (ms_host_next_attribute (&cursor, &key, &value))
    {
      g_autofree char *name = g_strndup (key.text, key.length);
      gint64 number;

      if (g_strv_contains (reserved, name) || ms_host_get_attribute (log, span, name).text != value.text)
        continue;
      ms_put_json (out, separator, name);
      separator = ",";

      /* Longer integers stay text, which a viewer's doubles would round. */
      if (value.length > 0 && value.length <= 15
          && ms_parse_integer (value.text, value.length, (guint64 *) &number))
        {
          ms_put_int (out, ":", number);
          continue;
        }

      g_autoptr (GString) text = g_string_new (NULL);

      ms_host_append_unescaped (text, value);

      g_autofree char *valid = g_utf8_make_valid (text->str, (gssize) text->len);

      ms_put_json (out, ":", valid);
    }
}

static void
put_identity (GString *out, const MsHostLog *log, const MsHostSpan *span)
{
  ms_put_uint (out, "\"inv\":\"", log->calls[span->call].inv);
  ms_put_json (out, "\",\"hid\":", ms_string_pool_get (log->texts, span->hid));
  ms_put_int (out, ",\"depth\":", span->depth);
}

static void
put_args (GString *out, const MsHostLog *log, const MsHostSpan *span)
{
  put_identity (out, log, span);
  ms_put_int (out, ",\"os_tid\":", span->tid);
  put_attributes (out, log, span, ",", (const char *const[]){ "inv", "hid", "depth", "os_tid", NULL });
}

static void
put_span (GString *out, const MsHostLog *log, const MsHostSpan *span, MsThreadId thread)
{
  ms_chrome_begin_event (out, "X", thread);
  ms_put_json (out, ",\"name\":", ms_host_get_name (log, span));
  ms_put_us (out, ",\"ts\":", span->ts);
  ms_put_us (out, ",\"dur\":", span->dur);
  put_args (ms_put (out, ",\"args\":{"), log, span);
  ms_put (out, "}}");
}

void
ms_ranks_put_args (GString *out, const MsRanks *ranks, guint32 item)
{
  const MsRank *rank = ms_ranks_find_rank (ranks, item);

  ms_put (out, ",\"args\":{");
  if (rank == NULL)
    put_args (out, ranks->log, &ranks->log->spans[item]);
  else
    {
      ms_put_int (out, "\"rank\":", rank->folder->rank);
      ms_put_int (out, ",\"slack_ns\":", rank->placement.high - rank->placement.low);
    }
  ms_put (out, "}");
}

static void
write_device_spans (const MsHostLog *log, MsOutput *out)
{
  const char *before = "\n{\"name\":";

  for (guint32 i = 0; i < log->n_spans && ms_output_drain (out); i++)
    {
      const MsHostSpan *span = &log->spans[i];

      if (!span->on_device)
        continue;
      ms_put_json (out->text, before, ms_host_get_name (log, span));
      ms_put_int (out->text, ",\"ts_ns\":", span->ts);
      ms_put_int (out->text, ",\"dur_ns\":", span->dur);
      ms_put_int (out->text, ",\"pid\":", ms_host_get_pid (log, span));
      ms_put_int (out->text, ",\"tid\":", span->tid);
      put_identity (ms_put (out->text, ","), log, span);
      put_attributes (ms_put (out->text, ",\"attrs\":{"), log, span, "", (const char *const[]){ NULL });
      ms_put (out->text, "}}");
      before = ",\n{\"name\":";
    }
}

void
ms_host_write_swimlane (MsRun *run, MsOutput *out)
{
  const MsHostLog *log = ms_host_get (run);
  const MsHostLanes *lanes = ms_host_get_lanes (run);
  g_autofree MsThreadId *threads = g_new0 (MsThreadId, lanes->lanes->len + 1);
  gint64 last_tid = 0;

  for (guint32 i = 0; i < lanes->lanes->len; i++)
    last_tid = MAX (last_tid, ms_host_lanes_get (lanes, i)->tid);
  ms_chrome_begin (out->text);
  for (guint32 i = 0; i < lanes->lanes->len; i++)
    {
      const MsHostLane *lane = ms_host_lanes_get (lanes, i);

      threads[i] = (MsThreadId){ lane->pid, lane->is_split ? ++last_tid : lane->tid };
      if (i == 0 || lane->pid != lane[-1].pid)
        ms_chrome_name_process (out->text, lane->pid, lane->process, i);
      ms_chrome_name_thread (out->text, threads[i], lane->name);
      MS_BUCKET_FOREACH (span, &lanes->spans, i)
        if (ms_output_drain (out))
          put_span (out->text, log, &log->spans[span], threads[i]);
    }
  for (guint i = 0; i < lanes->flows->len && ms_output_drain (out); i++)
    {
      const MsArrow *flow = &g_array_index (lanes->flows, MsArrow, i);

      ms_chrome_begin_flow (out->text, FALSE, "task dispatch", i + 1, threads[lanes->lane_of[flow->from]],
                            flow->from_tick);
      ms_chrome_begin_flow (ms_put (out->text, "}"), TRUE, "task dispatch", i + 1,
                            threads[lanes->lane_of[flow->to]], flow->to_tick);
      ms_put (out->text, "}");
    }
  ms_put (out->text, "\n],\"displayTimeUnit\":\"ns\",\"unalignedDeviceSpans\":[");
  write_device_spans (log, out);
  ms_put (out->text, "]}\n");
}

void
ms_host_write_runs (const MsHostLog *log, MsOutput *out)
{
  gint64 number = 0;

  ms_chrome_begin (out->text);
  for (guint32 i = 0; i < log->n_calls; i++)
    {
      const MsHostCall *call = &log->calls[log->call_order[i]];

      if (call->callable == MS_NONE)
        continue;

      g_autofree char *name = ms_host_name_run (log, log->call_order[i]);

      number++;
      ms_chrome_name_process (out->text, number, name, number);
      ms_chrome_name_thread (out->text, (MsThreadId){ number, 0 }, "host");
      ms_chrome_name_thread (out->text, (MsThreadId){ number, 1 }, "device (clk=dev)");
      MS_BUCKET_FOREACH (index, &log->spans_by_call, log->call_order[i])
        {
          const MsHostSpan *span = &log->spans[index];

          if (ms_host_is_drawn_in_run (span) && ms_output_drain (out))
            put_span (out->text, log, span, (MsThreadId){ number, span->on_device });
        }
    }
  ms_put (out->text, "\n],\"displayTimeUnit\":\"ns\"}\n");
}

static void
put_tenths (GString *out, int width, MsValue value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (out, "%*s", width,
                          g_ascii_formatd (text, sizeof text, "%.1f", ms_value_to_real (value)));
}

void
ms_host_write_rounds (const MsReport *report, MsOutput *out)
{
  static const struct
  {
    const char *title, *key, *average;
  } columns[] = { { "Host", "host_us", "avg_host_us" },
                  { "Device", "device_us", "avg_device_us" },
                  { "Effective", "effective_us", "avg_effective_us" },
                  { "Orch", "orch_us", "avg_orch_us" },
                  { "Sched", "sched_us", "avg_sched_us" } };
  const MsTable *table = ms_report_find (report, "rounds")->table;
  MsValue trimmed_host = ms_report_find (report, "trimmed_avg_host_us")->value,
          trimmed_device = ms_report_find (report, "trimmed_avg_device_us")->value;
  g_autoptr (GString) scratch = g_string_new (NULL);
  GString *text = out->text;
  gsize shown[G_N_ELEMENTS (columns)], n_shown = 0, start = text->len;

  ms_put (text, "  Round ");
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    if (i == 0 || ms_report_find (report, columns[i].average)->value.type != MS_VALUE_NULL)
      {
        shown[n_shown++] = i;
        g_string_append_printf (text, "  %7s (us)", columns[i].title);
      }

  g_autofree char *rule = g_strnfill (text->len - start - 2, '-');

  g_string_append_printf (text, "\n  %s\n", rule);
  for (guint32 row = 0; row < table->n_rows && ms_output_drain (out); row++)
    {
      g_string_append_printf (text, "  %-6u", row);
      for (gsize i = 0; i < n_shown; i++)
        put_tenths (ms_put (text, "  "), 12, ms_table_find_cell (table, row, columns[shown[i]].key, scratch));
      ms_put (text, "\n");
    }
  for (gsize i = 0; i < n_shown; i++)
    {
      g_string_append_printf (text, "%s  Avg %s: ", i > 0 ? "  |" : "", columns[shown[i]].title);
      put_tenths (text, 0, ms_report_find (report, columns[shown[i]].average)->value);
      ms_put (text, " us");
      if (shown[i] == 1)
        g_string_append_printf (
            text, " [%u/%u]", (guint) ms_report_find (report, "device_rounds")->value.integer, table->n_rows);
    }
  g_string_append_printf (text, "  (%u rounds)\n", table->n_rows);
  if (trimmed_host.type == MS_VALUE_NULL)
    return;
  put_tenths (ms_put (text, "  Trimmed Avg Host: "), 0, trimmed_host);
  if (trimmed_device.type != MS_VALUE_NULL)
    put_tenths (ms_put (text, " us  |  Trimmed Avg Device: "), 0, trimmed_device);
  g_string_append_printf (text, " us  (dropped 10 low + 10 high, %u rounds used)\n", table->n_rows - 20);
}
