#include "app/commands/ms-general-commands.h"

#include "model/analysis/ms-top.h"
#include "model/core/ms-call-scope.h"
#include "model/formats/perfetto/ms-perfetto.h"

static gboolean
has_several_parts (const MsRun *run)
{
  return run->parts != NULL && g_strv_length (run->parts) > 1;
}

/* The words are in the order of MsTopOrder. */
static const MsOption option_by = {
  "by",
  0,
  MS_OPTION_CHOICE,
  "self|total",
  "self",
  N_ ("Order"),
  N_ ("Order functions by their own weight, or with that of their callees")
};
static const MsOption option_top = {
  "top", 0, MS_OPTION_COUNT, "N", "20", N_ ("Functions"), N_ ("List this many functions; 0 for all")
};
static const MsOption option_profile = {
  "profile",
  0,
  MS_OPTION_COUNT,
  "N",
  .title = N_ ("Profile"),
  .help = N_ ("Only this profile of a speedscope file, or this one of several folded files, from 0"),
  .matters = has_several_parts
};

static gboolean
check_stacks (MsRun *run, GError **error)
{
  return (run->shapes & MS_SHAPE_CALL_TREE)
         || ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: it has no stacks or nested slices"), run->path);
}

static MsReport *
report_top (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  gint64 profile = ms_options_get_count (options, &option_profile);
  guint n_parts = run->parts != NULL ? g_strv_length (run->parts) : 0;
  g_autofree guint8 *parts = NULL;

  if (profile >= n_parts)
    {
      ms_fail (error, MS_ERROR_UNSUITABLE,
               ngettext ("%s: there is no profile %lld; it has %u profile, and they are counted from 0",
                         "%s: there is no profile %lld; it has %u profiles, and they are counted from 0",
                         n_parts),
               run->path, (long long) profile, n_parts);
      return NULL;
    }
  if (profile >= 0)
    {
      parts = g_new0 (guint8, n_parts);
      parts[profile] = TRUE;
    }

  g_autoptr (MsCallTree) tree = ms_run_get_call_tree (run, &(MsCallScope){ .parts = parts }, job, error);

  return tree != NULL ? ms_top_report (run, tree,
                                       (MsTopChoice){ ms_options_get_choice (options, &option_by),
                                                      ms_options_get_count (options, &option_top) },
                                       job, error)
                      : NULL;
}

static const MsCommand top = {
  .name = "top",
  .title = N_ ("Functions"),
  .summary = N_ ("Which functions take the time, by themselves and with their callees"),
  .newest = &ms_format_simpler_capture,
  .options = MS_OPTION_LIST (&option_by, &option_top, &option_profile),
  .reader_options = MS_OPTION_LIST (MS_READER_OPTIONS, &ms_option_tiles, &ms_option_cycles),
  .implied =
      MS_OPTION_LIST (&ms_option_dispatches_only, &ms_option_without_tensors, &ms_option_without_annotations),
  .check = check_stacks,
  .report = report_top,
};

static MsReport *
report_info (MsRun *run, const MsOptions *options, MsJob *job, GError **error)
{
  g_autoptr (MsReport) report = ms_report_new (run->name);

  ms_report_add (report, "format", _ ("Format"), MS_UNIT_TEXT, ms_text (run->format->id));
  return run->format->add_info (run, report, job, error) ? g_steal_pointer (&report) : NULL;
}

static const MsCommand info = {
  .name = "info",
  .title = N_ ("Contents"),
  .summary = N_ ("Say what an input is and count what it holds"),
  .newest = &ms_format_simpler_capture,
  .reader_options = MS_OPTION_LIST (MS_READER_OPTIONS),
  .implied = MS_OPTION_LIST (&ms_option_dispatches_only),
  .report = report_info,
};

const MsCommand *const ms_general_commands[] = { &top, &info, NULL };
