/* The table of formats, and what each claims. */

#include "model/formats/ms-formats-private.h"

#include "model/formats/args-dump/ms-args-run.h"
#include "model/formats/cerebras/ms-cerebras.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/perfetto/ms-perfetto.h"
#include "model/formats/simpler-host/ms-host.h"
#include "model/formats/simpler-ranks/ms-ranks.h"
#include "model/formats/simpler/ms-simpler.h"
#include "model/formats/stacks/ms-folded.h"
#include "model/formats/stacks/ms-speedscope.h"
#include "model/formats/trace-event/ms-trace-event.h"

static gboolean
is_deps (const MsProbe *probe)
{
  return ms_probe_has (probe, "edges");
}

static gboolean
is_capture (const MsProbe *probe)
{
  return ms_probe_has (probe, "aicore_tasks") || ms_probe_has (probe, "chip_swimlane_level")
         || ms_probe_has (probe, "l2_swimlane_level") || ms_probe_has (probe, "l2_perf_level")
         || (ms_probe_has (probe, "version") && ms_probe_has (probe, "tasks"));
}

static gboolean
is_args_dump (const MsProbe *probe)
{
  return ms_probe_has (probe, "bin_format")
         || (ms_probe_has (probe, "bin_file")
             && (ms_probe_has (probe, "args") || ms_probe_has (probe, "tensors")));
}

static gboolean
is_speedscope (const MsProbe *probe)
{
  const char *schema = g_hash_table_lookup (probe->keys, "$schema");

  return (schema != NULL && strstr (schema, "speedscope") != NULL)
         || (ms_probe_has (probe, "shared") && ms_probe_has (probe, "profiles"));
}

static gboolean
is_chrome_json (const MsProbe *probe)
{
  const char *first = ms_probe_skip_space (probe->text->str);

  return ms_probe_has (probe, "traceEvents")
         || (*first == '['
             && (*ms_probe_skip_space (first + 1) == '{' || *ms_probe_skip_space (first + 1) == ']'));
}

static gboolean
is_npu_report (const MsProbe *probe)
{
  const char *first = ms_probe_skip_space (probe->text->str);

  return ((*first != '{' && *first != '[') || is_chrome_json (probe)) && ms_npu_may_begin_report (first);
}

static gboolean
is_perfetto (const MsProbe *probe)
{
  return ms_perfetto_recognise ((const guint8 *) probe->head->str, probe->head->len,
                                probe->head->len < MS_PROBE_HEAD_SIZE);
}

static gboolean
is_host_log (const MsProbe *probe)
{
  /* The search reads the whole file, which would add a quarter to the time to open large stacks. */
  return !ms_folded_is_certain (probe->path) && ms_host_recognise (probe->path);
}

static gboolean
is_folded (const MsProbe *probe)
{
  return ms_folded_recognise (probe->path);
}

static gboolean
is_cerebras (const MsProbe *probe)
{
  return ms_cerebras_is_trace (probe->path);
}

/* Whether the keys so far settle the format, so that the rest of a large file need not be read to find
 * others. */
static gboolean
is_settled (const MsProbe *probe)
{
  static const char *const decisive_keys[] = {
    "edges", "aicore_tasks", "chip_swimlane_level", "l2_swimlane_level", "l2_perf_level", "traceEvents"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (decisive_keys); i++)
    if (ms_probe_has (probe, decisive_keys[i]))
      return TRUE;
  return is_args_dump (probe) || is_speedscope (probe);
}

/* A file is of the first format that claims it. */
static const MsFormatEntry formats[] = {
  { &ms_format_cerebras, N_ ("a Cerebras simulator run (simfab_traces)"), is_cerebras, ms_cerebras_find,
    FALSE },
  { &ms_format_simpler_deps, N_ ("a simpler dependency graph (deps.json)"), is_deps, ms_simpler_find_deps,
    FALSE },
  { &ms_format_simpler_capture, N_ ("a simpler capture (chip_swimlane_records.json)"), is_capture,
    ms_simpler_find_records, FALSE },
  { &ms_format_simpler_args, N_ ("a simpler args dump (args_dump.json)"), is_args_dump, ms_args_dump_find,
    FALSE },
  { &ms_format_speedscope, N_ ("a speedscope profile"), is_speedscope, NULL, FALSE },
  { &ms_format_npu_report, N_ ("an Intel NPU profile (profiling.json)"), is_npu_report, ms_npu_find, FALSE },
  { &ms_format_npu_raw, N_ ("raw Intel NPU counters (profiling.out)"), NULL, ms_npu_find_raw, FALSE },
  { &ms_format_chrome_json, N_ ("Trace Event JSON"), is_chrome_json, NULL, FALSE },
  { &ms_format_perfetto, N_ ("a Perfetto trace"), is_perfetto, NULL, FALSE },
  { &ms_format_simpler_host, N_ ("a simpler host log (host.*.log)"), is_host_log, ms_host_find, TRUE },
  { &ms_format_simpler_ranks, N_ ("simpler’s rank folders"), NULL, NULL, FALSE },
  { &ms_format_folded, N_ ("folded stacks (*.folded, *.collapsed)"), is_folded, ms_folded_find, TRUE },
};

const MsFormatEntry *
ms_formats_get_entry (const MsFormat *format)
{
  const MsFormatEntry *entry = formats;

  while (entry->format != format)
    entry++;
  return entry;
}

const MsFormat *
ms_formats_probe (const char *path, MsJob *job, GError **error)
{
  g_autoptr (MsProbe) probe = ms_probe_new (path, is_settled, job, error);

  for (gsize i = 0; i < G_N_ELEMENTS (formats) && probe != NULL; i++)
    if (formats[i].claims != NULL && formats[i].claims (probe))
      return formats[i].format;
  if (probe != NULL && probe->json_error != NULL)
    g_propagate_error (error, g_steal_pointer (&probe->json_error));
  return NULL;
}

char *
ms_formats_describe (const MsFormat *format)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (format == NULL || format == formats[i].format)
      g_string_append_printf (text, "%s%s", text->len > 0 ? "; " : "", _ (formats[i].description));
  return g_string_free (text, FALSE);
}
