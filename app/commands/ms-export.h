/* The files that both programs can make of a run. `makespan-cli export` and the Export menu are generated
 * from this table. */

#pragma once

#include "app/commands/ms-command.h"
#include "model/core/ms-flame-layout.h"
#include "widgets/paint/ms-graph-painter.h"

/* The words are also the names of the window's pages. */
typedef enum
{
  MS_VIEW_TIMELINE,
  MS_VIEW_GRAPH,
  MS_VIEW_FLAME,
  MS_VIEW_OVERVIEW,
  MS_VIEW_REPORTS,
  MS_N_VIEWS
} MsExportView;

#define MS_VIEW_WORDS "timeline|graph|flame|overview"

/* What to export, and how it looks. It owns its members, so that another thread can work on it. */
typedef struct
{
  MsRun *run;
  MsOptions *options; /* the flags below, and those of `deps` */
  GPtrArray *notices;
  gboolean dark;
  char *font; /* NULL for the default */
  double em;

  /* With a width, only what a window of this size shows is wanted. */
  double width, height;
  MsViewport viewport;
  MsCallScope range; /* owns its lanes */

  struct
  {
    guint8 *folds, *pinned; /* as in MsLanePlan; NULL for its defaults */
    char *filter;
    GHashTable *groups;
    int path; /* MsPathKind */
    gboolean dims, all_arrows, by_engine;
    MsOptions *changes; /* whose estimate is drawn over the bars; may be NULL */
    guint changed_schedule;
  } timeline;
  struct
  {
    gboolean fold, shows_dropped;
    guint32 focus;
    guint depth;
    MsGraphColoring coloring;
  } graph;
  struct
  {
    MsCallTree *tree; /* NULL for the whole run's */
    MsFlameOrder order;
  } flame;
  MsTable *table; /* in view; may be NULL */
} MsExportRequest;

MsExportRequest *ms_export_request_new (MsRun *run, const MsOptions *options);
void ms_export_request_free (MsExportRequest *self);

typedef struct MsExport MsExport;

struct MsExport
{
  MsExportView view;
  const char *format;
  const char *title;  /* untranslated */
  const char *suffix; /* that a file's name usually ends in; one without a dot in front is the whole name */
  gboolean (
      *write) (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error);
  gboolean takes_part; /* it can be limited to what is in view */
  gboolean needs_path;
  int variant; /* for the writer */

  /* In place of the writer, for an export that is a folder of files. */
  gboolean (*fill_folder) (MsExportRequest *request, const char *path, MsJob *job, GError **error);
};

/* In the order of menus, ending with one without a format. */
extern const MsExport ms_exports[];

gboolean ms_export_applies (const MsExport *self, const MsExportRequest *request);

/* Returns the export of @view if it applies; else, unless @insist, that of the first view for which one does.
 */
const MsExport *ms_export_find (const MsExportRequest *request,
                                const char *format,
                                MsExportView view,
                                gboolean insist,
                                GError **error);

/* Writes and commits. */
gboolean
ms_export_write (const MsExport *self, MsExportRequest *request, MsOutput *out, MsJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsExportRequest, ms_export_request_free)
