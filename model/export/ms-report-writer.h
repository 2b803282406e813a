/* Reports as files. JSON and CSV are for programs: they carry keys and unrounded values, the same in every
 * locale. Text and Markdown are for people. */

#pragma once

#include "model/core/ms-report.h"
#include "model/io/ms-output.h"

typedef enum
{
  MS_REPORT_TEXT,
  MS_REPORT_JSON,
  MS_REPORT_CSV,
  MS_REPORT_MARKDOWN,
  MS_N_REPORT_FORMATS, /* that a table alone has */
  MS_REPORT_HTML = MS_N_REPORT_FORMATS,
} MsReportFormat;

/* The name under which a report's scalars can be asked for as a table. */
#define MS_SUMMARY_TABLE "summary"

typedef void (*MsReportWriter) (const MsReport *report, MsOutput *out);

void ms_report_write_text (const MsReport *report, MsOutput *out);
void ms_report_write_json (const MsReport *report, MsOutput *out);
void ms_report_write_html (const MsReport *report, MsOutput *out);
void ms_report_write_markdown (const MsReport *report, MsOutput *out);

/* CSV holds one table: that of @key, or for NULL the main one. Its rows from all sections are joined, each
 * led by the fields that identify its section. Fails with MS_ERROR_USAGE, having written nothing, if there is
 * no such table. */
gboolean ms_report_write_csv (const MsReport *report, const char *key, MsOutput *out, GError **error);

/* Writes one table alone. */
void ms_table_write (MsTable *table, MsReportFormat format, MsOutput *out);

/* Appends @text so that Markdown shows it as it is, on one line. */
void ms_append_markdown (GString *out, const char *text);
