/* The text report, of which only the tasks are read:
 *
 *   Task(SW): NAME    Time(us): 5.47   Cycles:379(5382)   Start(us): 35.83 */

#include "model/formats/npu/ms-npu-private.h"
#include "model/io/ms-decimal.h"
#include "model/io/ms-lines.h"

/* Cuts @line at the last @label, and returns what followed it; NULL if there is none. */
static char *
cut_field (char *line, const char *label)
{
  char *at = g_strrstr (line, label);

  if (at == NULL)
    return NULL;
  *at = '\0';
  return at + strlen (label);
}

static gboolean
parse_time (char *text, gint64 *ns)
{
  return text != NULL && ms_parse_scaled (text, strlen (g_strstrip (text)), 3, ns);
}

static gboolean
parse_engine (const char *kind, MsNpuEngine *engine)
{
  for (*engine = 0; *engine < MS_NPU_N_ENGINES; ++*engine)
    if (strcmp (kind, ms_npu_engines[*engine].kind) == 0)
      return TRUE;
  *engine = MS_NPU_SHAVE;
  return strcmp (kind, "UPA") == 0;
}

/* Turns active(stall) into args. */
static gboolean
parse_cycles (char *text, GString *args)
{
  char *stall = cut_field (text, "(");

  if (stall == NULL || cut_field (stall, ")") == NULL)
    return FALSE;
  ms_npu_append_arg (g_string_append_c (args, '{'), "Active cycles", g_strstrip (text));
  ms_npu_append_arg (args, "Stall cycles", g_strstrip (stall));
  g_string_append_c (args, '}');
  return TRUE;
}

/* @line begins after "Task(", and is cut up. */
static gboolean
read_task (MsNpuBuilder *builder, char *line, GString *args)
{
  char *times = cut_field (line, "Time(us):"), *name = strstr (line, "):");
  gint64 start, duration;
  MsNpuEngine engine;

  if (times == NULL || name == NULL || !parse_time (cut_field (times, "Start(us):"), &start))
    return FALSE;
  *name = '\0';
  name = g_strstrip (name + 2);

  char *cycles = cut_field (times, "Cycles:");

  g_string_truncate (args, 0);
  if (!parse_engine (line, &engine) || !parse_time (times, &duration)
      || !ms_npu_times_are_valid (start, duration) || (cycles != NULL && !parse_cycles (cycles, args)))
    return FALSE;

  guint32 track = ms_npu_builder_find_track (
      builder, engine, ms_npu_engine_has_clusters (engine) ? ms_npu_name_get_cluster (name) : MS_NONE,
      engine == MS_NPU_DPU && ms_npu_name_get_variant (name) != MS_NONE, NULL);

  ms_npu_builder_add (builder, track, (MsText){ name, strlen (name) }, (MsText){ args->str, args->len },
                      start, duration);
  return TRUE;
}

gboolean
ms_npu_read_text (MsNpuBuilder *builder, const char *path, MsJob *job, GError **error)
{
  g_autoptr (MsLines) lines = ms_lines_open (path, job, error);
  g_autoptr (GString) copy = g_string_new (NULL);
  g_autoptr (GString) args = g_string_new (NULL);
  unsigned long long n_damaged = 0, first_damaged = 0;
  MsText line;

  if (lines == NULL)
    return FALSE;
  while (ms_lines_next (lines, &line))
    {
      char *text =
          g_strchug (g_string_append_len (g_string_truncate (copy, 0), line.text, (gssize) line.length)->str);

      if (g_str_has_prefix (text, "Task(") && !read_task (builder, text + strlen ("Task("), args)
          && n_damaged++ == 0)
        first_damaged = lines->number;
    }
  if (!ms_lines_finish (lines, error))
    return FALSE;
  if (n_damaged > 0 && builder->tasks->len == 0)
    return ms_fail (error, MS_ERROR_MALFORMED, _ ("%s: line %llu is not a task as prof_parser writes it"),
                    path, first_damaged);
  if (n_damaged > 0)
    ms_warn (builder->run->notices,
             ngettext ("%llu damaged task was left out, on line %llu.",
                       "%llu damaged tasks were left out, the first on line %llu.", n_damaged),
             n_damaged, first_damaged);
  return TRUE;
}
