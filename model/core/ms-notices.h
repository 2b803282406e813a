/* What a reader or analysis skipped, repaired or assumed: a list of translated sentences. Not thread-safe. */

#pragma once

#include "model/core/ms-base.h"

typedef enum
{
  MS_NOTICE_NOTE,    /* expected of some producers; the results stand */
  MS_NOTICE_WARNING, /* the results may be incomplete */
} MsNoticeKind;

typedef struct
{
  MsNoticeKind kind;
  char text[]; /* valid UTF-8 */
} MsNotice;

/* Returns an empty array of MsNotice. */
GPtrArray *ms_notices_new (void);
void ms_notices_add (GPtrArray *notices, MsNoticeKind kind, const char *format, ...) G_GNUC_PRINTF (3, 4);
void ms_notices_extend (GPtrArray *notices, const GPtrArray *more);

#define ms_warn(notices, ...) ms_notices_add ((notices), MS_NOTICE_WARNING, __VA_ARGS__)
#define ms_note(notices, ...) ms_notices_add ((notices), MS_NOTICE_NOTE, __VA_ARGS__)
