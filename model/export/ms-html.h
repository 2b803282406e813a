/* Pages that are one file and load nothing. */

#pragma once

#include "model/core/ms-report.h"
#include "model/io/ms-output.h"

/* Leaves the body open. */
void ms_html_begin (GString *out, const char *title, const char *body_class);

/* The items of @report, a section for each heading, with at most @max_rows of each table. */
void ms_html_put_report (const MsReport *report, guint32 max_rows, MsOutput *out);

/* @caption and @png, which follows the report, may be NULL. */
void ms_html_write_report (const MsReport *report, const char *caption, const GString *png, MsOutput *out);
