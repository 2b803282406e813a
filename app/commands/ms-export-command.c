#include "app/commands/ms-export-command.h"

#include "app/commands/ms-export.h"
#include "app/commands/ms-npu-commands.h"
#include "app/commands/ms-simpler-commands.h"
#include "model/formats/cerebras/ms-channels.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/simpler-ranks/ms-ranks.h"
#include "model/formats/simpler/ms-simpler.h"
#include "model/formats/stacks/ms-folded.h"

static const MsOption option_to = {
  "to", 0, MS_OPTION_CHOICE,
  "chrome|perfetto|speedscope|folded|png|svg|pdf|html|dot|text|cpm-static|cpm-observed",
  .help = N_ ("The format to write; a FILE that ends in .gz is compressed")
};
static const MsOption option_view = {
  "view", 0, MS_OPTION_CHOICE, MS_VIEW_WORDS,
  .help = N_ ("What to export; by default the first of these that the format and the run allow")
};

const MsOption ms_option_overhead = { "overhead", .help = N_ ("Timeline: add the overhead counters") };
const MsOption ms_option_highlight = {
  "highlight", 0, MS_OPTION_CHOICE, "observed|static",
  .help = N_ ("Timeline: quieten the tasks that are not on this critical path")
};
const MsOption ms_option_direction = {
  "direction", 0, MS_OPTION_CHOICE, MS_FLOW_WORDS, "LR", .help = N_ ("Graph: the way in which edges run")
};
const MsOption ms_option_engine = {
  "engine",        0,         MS_OPTION_CHOICE,
  MS_ENGINE_WORDS, "layered", .help = N_ ("Graph: the layout; all but the first need Graphviz")
};
const MsOption ms_option_title = { "title",        0,
                                   MS_OPTION_TEXT, "TEXT",
                                   "Flame Graph",  .help = N_ ("Flame SVG: the heading") };
const MsOption ms_option_subtitle = { "subtitle", 0, MS_OPTION_TEXT, "TEXT",
                                      .help = N_ ("Flame SVG: a second heading") };
const MsOption ms_option_width = {
  "width", 0,      MS_OPTION_COUNT,
  "PX",    "1200", .help = N_ ("The width of a picture of the timeline or the flame graph")
};
const MsOption ms_option_frame_height = { "height", 0,    MS_OPTION_COUNT,
                                          "PX",     "16", .help = N_ ("Flame SVG: the height of one frame") };
const MsOption ms_option_least_width = {
  "minwidth", 0, MS_OPTION_TEXT, "PX|N%", "0.1", .help = N_ ("Flame SVG: leave out narrower frames")
};
const MsOption ms_option_count_name = { "countname", 0, MS_OPTION_TEXT, "WORD",
                                        .help = N_ ("Flame SVG: the word after each count") };
const MsOption ms_option_reverse = { "reverse", .help = N_ ("Flame: reverse each stack") };
const MsOption ms_option_inverted = { "inverted", .help = N_ ("Flame: put the root at the top") };
const MsOption ms_option_negate = { "negate", .help = N_ ("Flame SVG: swap red and blue") };

gboolean
ms_export_run (MsRun *run,
               const char *format,
               const MsOptions *options,
               MsOutput *out,
               GPtrArray *notices,
               GError **error)
{
  g_autoptr (MsExportRequest) request = ms_export_request_new (run, options);
  int view = ms_options_get_choice (options, &option_view);
  gboolean is_stacks = g_str_equal (format, "speedscope") || g_str_equal (format, "folded");
  MsExportView likely = run->first_shape == MS_SHAPE_GRAPH                    ? MS_VIEW_GRAPH
                        : run->first_shape == MS_SHAPE_CALL_TREE && is_stacks ? MS_VIEW_FLAME
                                                                              : MS_VIEW_TIMELINE;
  const MsExport *export =
      ms_export_find (request, format, view >= 0 ? (MsExportView) view : likely, view >= 0, error);
  gboolean ok = export != NULL && export->write (export, request, out, NULL, error);

  for (guint i = 0; i < request->notices->len; i++)
    ms_warn (notices, "%s", ((const MsNotice *) request->notices->pdata[i])->text);
  return ok;
}

static gboolean
write_export (MsRun *run, const MsOptions *options, MsOutput *out, GPtrArray *notices, GError **error)
{
  const char *format = ms_options_get (options, &option_to);

  return format != NULL ? ms_export_run (run, format, options, out, notices, error)
                        : ms_fail (error, MS_ERROR_USAGE, _ ("name the format with --to"));
}

static const MsCommand export = {
  .name = "export",
  .summary = N_ ("Write a trace for another viewer, a picture, or a web page"),
  .options = MS_OPTION_LIST (&option_to,
                             &option_view,
                             &ms_option_width,
                             &ms_option_one_run,
                             &ms_option_overhead,
                             &ms_option_highlight,
                             &ms_option_variants,
                             &ms_option_edge_mode,
                             &ms_option_tensor_info,
                             &ms_option_direction,
                             &ms_option_engine,
                             &ms_option_title,
                             &ms_option_subtitle,
                             &ms_option_frame_height,
                             &ms_option_least_width,
                             &ms_option_count_name,
                             &ms_option_reverse,
                             &ms_option_inverted,
                             &ms_option_flame_chart,
                             &ms_option_negate),
  .newest = &ms_format_simpler_capture,
  .reader_options = MS_OPTION_LIST (&ms_option_deps_json,
                                    &ms_option_func_names,
                                    &ms_option_kernel_config,
                                    &ms_option_phase_records,
                                    &ms_option_dispatch,
                                    &ms_option_dispatch_id,
                                    &ms_option_host_log,
                                    &ms_option_rank_pid,
                                    &ms_option_no_diff,
                                    MS_NPU_READER_OPTIONS,
                                    MS_CEREBRAS_READER_OPTIONS,
                                    MS_VIEW_OPTIONS,
                                    MS_CHANNEL_FLAGS),
  .implied = MS_OPTION_LIST (&ms_option_channels_only),
  .write = write_export,
};

const MsCommand *const ms_export_commands[] = { &export, NULL };
