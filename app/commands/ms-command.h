/* The reports that both programs offer. The command line's sub-commands and help, and the window's Reports
 * page, are generated from this table. */

#pragma once

#include "model/export/ms-report-writer.h"
#include "model/formats/ms-formats.h"

typedef enum
{
  MS_COMMAND_TAKES_ALL =
      1 << 0, /* it reports every run of a choice, and passes over those that it does not apply to */
  MS_COMMAND_TAKES_PATHS = 1 << 1, /* it reports each of several PATHs */
  MS_COMMAND_HAS_PAGE = 1 << 2,    /* the window gives it a page, and no place among the reports */
  MS_COMMAND_COMPARES = 1 << 3,    /* it takes two PATHs, and reports their comparison */
} MsCommandFlags;

/* A NULL-terminated list of options, for a static table. */
#define MS_OPTION_LIST(...) ((const MsOption *const[]){ __VA_ARGS__, NULL })

typedef struct
{
  const char *name;
  const char *title, *summary; /* untranslated */
  const char *table_title;     /* untranslated, if its main table is shown under the timeline */
  MsCommandFlags flags;
  MsSearch search;
  const MsFormat *newest; /* with no PATH, the newest of this format below ./outputs is taken; may be NULL */

  /* Any of the three may be NULL. */
  const MsOption *const *options;        /* of the report */
  const MsOption *const *reader_options; /* that it offers */
  const MsOption *const *implied;        /* readers' flags that the command line sets, to save their time */

  /* Fails, saying why, if the report does not apply to @run. It must be quick. NULL if it always applies. */
  gboolean (*check) (MsRun *run, GError **error);

  /* Of several runs, the reports' sections are joined. NULL if the command only writes. */
  MsReport *(*report) (MsRun *run, const MsOptions *options, MsJob *job, GError **error);

  /* Makes the output of a command without a report, and the HTML of one that has its own; may be NULL. */
  gboolean (*write) (MsRun *run, const MsOptions *options, MsOutput *out, GPtrArray *notices, GError **error);

  /* Writes the files that flags ask for; may be NULL. */
  gboolean (*save) (MsRun *run, const MsReport *report, const MsOptions *options, GError **error);

  /* Layouts of its own, in place of the general text and Markdown. */
  MsReportWriter write_text, write_markdown;

  /* What comes before the text, and goes to standard output even if that goes to a file; may be NULL. */
  MsReportWriter write_headline;

  /* One of its options, which names a file for a copy of the report as JSON; may be NULL. */
  const MsOption *json_copy;

  /* With the first of these, a flag, -o gives the second and the report goes to standard output; may be NULL.
   */
  const MsOption *fills_folder, *folder;

  const MsOption *path;    /* one that stands for PATH; may be NULL */
  const MsOption *subject; /* one that the window sets to the label of the selection; may be NULL */

  /* In the window, fills in options from the selection and the range; may be NULL. */
  void (*follow) (MsRun *run, MsRef selection, const MsCallScope *range, MsOptions *options);
} MsCommand;

/* NULL-terminated, in the order of menus and help. */
const MsCommand *const *ms_commands_list (void);
const MsCommand *ms_command_find (const char *name);

/* Returns the command whose report says most about @run. */
const MsCommand *ms_command_choose (MsRun *run);

static inline gboolean
ms_command_applies (const MsCommand *self, MsRun *run, GError **error)
{
  return self->check == NULL || self->check (run, error);
}

/* Returns the line for a shell that makes the report of @run with @options, read as the run was. */
char *ms_command_spell (const MsCommand *self, const MsRun *run, const MsOptions *options);

/* @table is as for ms_report_write_csv(). */
gboolean ms_command_write (const MsCommand *self,
                           const MsReport *report,
                           MsReportFormat format,
                           const char *table,
                           MsOutput *out,
                           GError **error);

/* Opens a file to write. It is refused if it is one of @inputs. */
MsOutput *ms_open_output (const GPtrArray *inputs, const char *path, MsJob *job, GError **error);
