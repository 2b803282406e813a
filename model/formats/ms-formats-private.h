#pragma once

#include "model/formats/ms-formats.h"
#include "model/formats/ms-probe.h"
#include "model/io/ms-files.h"

typedef struct
{
  const MsFormat *format;
  const char *description; /* of its files, untranslated */
  MsProbeTest claims;
  MsFileFinder find; /* its file in a directory; NULL if it has no usual name */
  gboolean merges;   /* it loads several files, or a directory of them, as one run */
} MsFormatEntry;

const MsFormatEntry *ms_formats_get_entry (const MsFormat *format);

/* Returns the format that claims a file. If none does, it fails only if the file is unreadable, or damaged
 * JSON. */
const MsFormat *ms_formats_probe (const char *path, MsJob *job, GError **error);

/* Returns for people what the files of @format are, or those of all formats if it is NULL. */
char *ms_formats_describe (const MsFormat *format);
