#include "app/commands/ms-export.h"

#include "app/commands/ms-export-command.h"
#include "app/commands/ms-overview.h"
#include "app/commands/ms-pictures.h"
#include "app/commands/ms-simpler-commands.h"
#include "model/analysis/ms-ranks-report.h"

#include "app/commands/ms-npu-commands.h"
#include "model/export/ms-graph-write.h"
#include "model/export/ms-html.h"
#include "model/export/ms-stacks-write.h"
#include "model/export/ms-tracks.h"
#include "model/export/npu/ms-npu-write.h"
#include "model/export/simpler/ms-capture-chrome.h"
#include "model/export/simpler/ms-host-write.h"
#include "model/formats/npu/ms-npu.h"
#include "model/formats/simpler/ms-simpler.h"

#include <math.h>

#define DEFAULT_EM 14

enum
{
  CHROME,
  PERFETTO,
  SPEEDSCOPE,
  FOLDED
};

MsExportRequest *
ms_export_request_new (MsRun *run, const MsOptions *options)
{
  MsExportRequest request = { ms_run_ref (run),  ms_options_copy (options),
                              ms_notices_new (), .font = g_strdup ("sans-serif"),
                              .em = DEFAULT_EM,  .graph.focus = MS_NONE };

  return g_memdup2 (&request, sizeof request);
}

void
ms_export_request_free (MsExportRequest *self)
{
  g_clear_pointer (&self->flame.tree, ms_call_tree_unref);
  g_clear_pointer (&self->table, ms_table_unref);
  g_ptr_array_unref (self->notices);
  ms_options_free (self->options);
  ms_run_unref (self->run);
  g_free (self->font);
  g_free (self->timeline.folds);
  g_free (self->timeline.pinned);
  g_free (self->timeline.filter);
  g_clear_pointer (&self->timeline.changes, ms_options_free);
  g_free ((guint8 *) self->range.lanes);
  g_clear_pointer (&self->timeline.groups, g_hash_table_unref);
  g_free (self);
}

static gboolean
write_picture (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  return ms_picture_write (self->view, self->variant, request, out, job, error);
}

static gboolean
write_tracks (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  g_autoptr (MsTracks) tracks = ms_tracks_new (request->run, &request->range, job, error);

  if (tracks != NULL)
    (self->variant == PERFETTO     ? ms_tracks_write_perfetto
     : self->variant == SPEEDSCOPE ? ms_tracks_write_speedscope
                                   : ms_tracks_write_chrome) (tracks, out);
  return tracks != NULL;
}

static gboolean
write_merged_chrome (MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  g_autoptr (MsTracks) tracks = ms_tracks_new (request->run, &request->range, job, error);
  g_autoptr (MsReport) report = ms_ranks_report (request->run);

  if (tracks == NULL)
    return FALSE;
  ms_tracks_begin_chrome (tracks, out);
  ms_put (out->text, ",\"metadata\":");
  ms_report_write_json (report, out);
  ms_put (out->text, "}\n");
  return TRUE;
}

/* A report keeps the variants that it has; raw counters always have them, and give them only if asked. */
static gboolean
write_npu (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  (g_str_equal (self->format, "text") ? ms_npu_write_text : ms_npu_write_chrome) (
      request->run,
      ms_npu_get (request->run)->blob == NULL
          || ms_options_get (request->options, &ms_option_variants) != NULL,
      out);
  return TRUE;
}

static gboolean
write_chrome (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  int highlight = ms_options_get_choice (request->options, &ms_option_highlight);
  MsCaptureChromeOptions options = { ms_options_get (request->options, &ms_option_overhead) != NULL,
                                     self->needs_path ? self->variant
                                     : highlight >= 0 ? MS_PATH_OBSERVED + highlight
                                                      : MS_N_PATH_KINDS,
                                     ms_options_get_count (request->options, &ms_option_tolerance),
                                     request->range };

  if (ms_simpler_get (request->run) != NULL)
    return ms_capture_write_chrome (request->run, &options, out, request->notices, job, error);
  if (ms_npu_get (request->run) != NULL && highlight >= 0)
    return ms_fail (error, MS_ERROR_UNSUITABLE,
                    _ ("%s: a path can be marked in its pictures, but not in its trace"), request->run->path);
  if (ms_npu_get (request->run) != NULL && !request->range.has_range)
    return write_npu (self, request, out, job, error);
  if (ms_ranks_get (request->run) != NULL && highlight < 0)
    return write_merged_chrome (request, out, job, error);
  if (ms_host_get (request->run) != NULL && !ms_host_get (request->run)->is_drawn_by_run && highlight < 0
      && !request->range.has_range)
    {
      ms_host_write_swimlane (request->run, out);
      return TRUE;
    }
  return highlight < 0 ? write_tracks (self, request, out, job, error)
                       : ms_run_check_schedules (request->run, error);
}

static gboolean
write_stacks (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  g_autoptr (MsCallTree) tree = ms_export_request_get_tree (request, job, error);

  if (tree != NULL && self->variant == FOLDED)
    ms_call_tree_write_folded (tree, out);
  else if (tree != NULL)
    ms_call_tree_write_speedscope (tree, request->run->name, out);
  return tree != NULL;
}

/* A part of a flame graph is a plain picture. */
static gboolean
write_flame_svg (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  const MsOptions *flags = request->options;
  const char *least = ms_options_get (flags, &ms_option_least_width);
  char *end;
  MsFlameSvgOptions options = { ms_options_get (flags, &ms_option_title),
                                ms_options_get (flags, &ms_option_subtitle),
                                ms_options_get (flags, &ms_option_count_name),
                                ms_export_request_get_width (request, error),
                                (double) ms_options_get_count (flags, &ms_option_frame_height),
                                g_ascii_strtod (least, &end),
                                ms_options_get (flags, &ms_option_inverted) != NULL,
                                ms_options_get (flags, &ms_option_negate) != NULL };

  if (options.width == 0)
    return FALSE;
  if (request->width > 0)
    return write_picture (self, request, out, job, error);
  if (end == least || !isfinite (options.least_width) || options.least_width < 0
      || (*end != '\0' && !g_str_equal (end, "%")))
    return ms_fail (error, MS_ERROR_USAGE,
                    _ ("--minwidth takes a number of pixels, or a percentage such as 0.5%%"));
  if (options.frame_height < 2)
    return ms_fail (error, MS_ERROR_USAGE, _ ("--height must be at least 2"));
  options.least_width *= *end == '%' ? (options.width - 2 * MS_FLAME_SVG_MARGIN) / 100 : 1;

  g_autoptr (MsFlame) flame = ms_export_request_new_flame (request, job, error);

  if (flame != NULL)
    ms_flame_write_svg (flame, &options, out);
  return flame != NULL;
}

static gboolean
write_diagram (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  g_autoptr (GError) failure = NULL;
  gboolean is_dot = g_str_equal (self->format, "dot");
  g_autofree guint8 *dropped = ms_export_request_flag_dropped (request, job, &failure);
  g_autoptr (MsDiagram) diagram =
      failure == NULL ? ms_export_request_new_diagram (request, is_dot, job, &failure) : NULL;

  if (diagram != NULL)
    (is_dot ? ms_diagram_write_dot : ms_diagram_write_html) (diagram, dropped, out);
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return diagram != NULL;
}

static gboolean
write_graph_text (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  const MsCommand *command = ms_command_find ("deps");
  g_autoptr (MsReport) report = command->report (request->run, request->options, job, error);

  if (report != NULL)
    command->write_text (report, out);
  return report != NULL;
}

static gboolean
write_overview (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  g_autoptr (MsReport) report = ms_overview_new (request->run, request->options, job, error);
  gboolean has_picture = self->variant == MS_REPORT_HTML && (request->run->shapes & MS_SHAPE_TIMELINE);
  g_autoptr (MsOutput) png = ms_output_new_for_memory ();
  g_autofree char *caption = g_strconcat (request->run->name, " · ", request->run->summary, NULL);

  request->dark = FALSE;
  request->timeline.dims = TRUE;
  if (report == NULL
      || (has_picture && !ms_picture_write (MS_VIEW_TIMELINE, MS_PICTURE_PNG, request, png, job, error)))
    return FALSE;
  if (self->variant == MS_REPORT_HTML)
    ms_html_write_report (report, caption, has_picture ? png->text : NULL, out);
  else
    ms_report_write_markdown (report, out);
  return TRUE;
}

static gboolean
write_table (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  ms_table_write (request->table, self->variant, out);
  return TRUE;
}

const MsExport ms_exports[] = {
  { MS_VIEW_TIMELINE, "png", N_ ("PNG Image…"), ".png", write_picture, TRUE, .variant = MS_PICTURE_PNG },
  { MS_VIEW_TIMELINE, "svg", N_ ("SVG Drawing…"), ".svg", write_picture, TRUE, .variant = MS_PICTURE_SVG },
  { MS_VIEW_TIMELINE, "pdf", N_ ("PDF…"), ".pdf", write_picture, TRUE, .variant = MS_PICTURE_PDF },
  { MS_VIEW_TIMELINE, "chrome", N_ ("Chrome Trace…"), ".trace.json", write_chrome, TRUE, .variant = CHROME },
  { MS_VIEW_TIMELINE, "cpm-observed", N_ ("Chrome Trace, Observed Path…"), "CPM_observed.json", write_chrome,
    .needs_path = TRUE, .variant = MS_PATH_OBSERVED },
  { MS_VIEW_TIMELINE, "cpm-static", N_ ("Chrome Trace, Static Path…"), "CPM_static.json", write_chrome,
    .needs_path = TRUE, .variant = MS_PATH_STATIC },
  { MS_VIEW_TIMELINE, "text", N_ ("Text Report…"), ".txt", write_npu },
  { MS_VIEW_TIMELINE, "perfetto", N_ ("Perfetto Trace…"), ".pftrace", write_tracks, TRUE,
    .variant = PERFETTO },
  { MS_VIEW_TIMELINE, "speedscope", N_ ("Speedscope Profile…"), ".speedscope.json", write_tracks, TRUE,
    .variant = SPEEDSCOPE },
  { MS_VIEW_TIMELINE, "folded", N_ ("Folded Stacks…"), ".folded", write_stacks, TRUE, .variant = FOLDED },
  { MS_VIEW_GRAPH, "html", N_ ("Interactive Web Page…"), ".graph.html", write_diagram },
  { MS_VIEW_GRAPH, "png", N_ ("PNG Image…"), ".graph.png", write_picture, TRUE, .variant = MS_PICTURE_PNG },
  { MS_VIEW_GRAPH, "svg", N_ ("SVG Drawing…"), ".graph.svg", write_picture, TRUE, .variant = MS_PICTURE_SVG },
  { MS_VIEW_GRAPH, "pdf", N_ ("PDF…"), ".graph.pdf", write_picture, TRUE, .variant = MS_PICTURE_PDF },
  { MS_VIEW_GRAPH, "dot", N_ ("Graphviz DOT…"), ".dot", write_diagram },
  { MS_VIEW_GRAPH, "text", N_ ("Text Report…"), ".deps.txt", write_graph_text },
  { MS_VIEW_FLAME, "svg", N_ ("SVG Drawing…"), ".flame.svg", write_flame_svg, TRUE,
    .variant = MS_PICTURE_SVG },
  { MS_VIEW_FLAME, "png", N_ ("PNG Image…"), ".flame.png", write_picture, TRUE, .variant = MS_PICTURE_PNG },
  { MS_VIEW_FLAME, "pdf", N_ ("PDF…"), ".flame.pdf", write_picture, TRUE, .variant = MS_PICTURE_PDF },
  { MS_VIEW_FLAME, "speedscope", N_ ("Speedscope Profile…"), ".speedscope.json", write_stacks,
    .variant = SPEEDSCOPE },
  { MS_VIEW_FLAME, "folded", N_ ("Folded Stacks…"), ".folded", write_stacks, .variant = FOLDED },
  { MS_VIEW_OVERVIEW, "html", N_ ("Web Page…"), ".html", write_overview, .variant = MS_REPORT_HTML },
  { MS_VIEW_OVERVIEW, "markdown", N_ ("Markdown…"), ".md", write_overview, .variant = MS_REPORT_MARKDOWN },
  { MS_VIEW_REPORTS, "csv", N_ ("CSV…"), ".csv", write_table, .variant = MS_REPORT_CSV },
  { MS_VIEW_REPORTS, "markdown", N_ ("Markdown…"), ".md", write_table, .variant = MS_REPORT_MARKDOWN },
  { MS_VIEW_REPORTS, "json", N_ ("JSON…"), ".table.json", write_table, .variant = MS_REPORT_JSON },
  { MS_VIEW_REPORTS, "text", N_ ("Plain Text…"), ".txt", write_table, .variant = MS_REPORT_TEXT },
  { 0 },
};

gboolean
ms_export_applies (const MsExport *self, const MsExportRequest *request)
{
  static const MsShapes shapes[MS_N_VIEWS] = { MS_SHAPE_TIMELINE, MS_SHAPE_GRAPH, MS_SHAPE_CALL_TREE };
  MsShapes needed = shapes[self->view] | (self->write == write_stacks ? MS_SHAPE_CALL_TREE : 0);

  return (request->run->shapes & needed) == needed
         && (self->view != MS_VIEW_OVERVIEW || ms_overview_applies (request->run))
         && (self->view != MS_VIEW_REPORTS || request->table != NULL)
         && (self->write != write_npu || ms_npu_get (request->run) != NULL)
         && ((self->write != write_graph_text && !self->needs_path) || ms_simpler_get (request->run) != NULL)
         && (!self->needs_path || ms_run_check_schedules (request->run, NULL));
}

const MsExport *
ms_export_find (const MsExportRequest *request,
                const char *format,
                MsExportView view,
                gboolean insist,
                GError **error)
{
  const MsExport *found = NULL;

  for (const MsExport *export = ms_exports; export->format != NULL; export ++)
    if (g_str_equal (export->format, format) && ms_export_applies (export, request)
        && (export->view == view || (found == NULL && !insist)))
      found = export;
  if (found == NULL)
    ms_fail (error, MS_ERROR_UNSUITABLE,
             insist ? _ ("%s: that view of it cannot be exported as “%s”")
                    : _ ("%s: it holds nothing that can be exported as “%s”"),
             request->run->path, format);
  return found;
}

gboolean
ms_export_write (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error)
{
  return self->write (self, request, out, job, error) && ms_output_commit (out, error);
}
