/* Appending to output at the speed that writers of millions of records need. */

#pragma once

#include "model/core/ms-text.h"
#include "model/io/ms-json-writer.h"
#include "model/io/ms-output.h"

static inline GString *
ms_put (GString *out, const char *text)
{
  return ms_append_bytes (out, text, strlen (text));
}

/* These append @before and then a value. */
static inline void
ms_put_int (GString *out, const char *before, gint64 value)
{
  ms_append_int (ms_put (out, before), value);
}

static inline void
ms_put_uint (GString *out, const char *before, guint64 value)
{
  ms_append_uint (ms_put (out, before), value);
}

static inline void
ms_put_real (GString *out, const char *before, double value)
{
  ms_append_real (ms_put (out, before), value);
}

static inline void
ms_put_json (GString *out, const char *before, const char *text)
{
  ms_json_append_string (ms_put (out, before), text);
}

/* A coordinate, to a hundredth. */
static inline void
ms_put_pixels (GString *out, const char *before, double value)
{
  ms_put_real (out, before, __builtin_round (value * 100) / 100);
}

/* Nanoseconds as microseconds, exactly. */
static inline void
ms_put_us (GString *out, const char *before, gint64 ns)
{
  ms_append_thousandths (ms_put (out, before), ns);
}

/* For XML and HTML, in text or in a quoted attribute. Characters that XML forbids are dropped. */
void ms_put_markup (GString *out, const char *before, const char *text);

void ms_put_color (GString *out, const char *before, guint32 color);

/* A script or style sheet of this folder. */
void ms_put_asset (GString *out, const char *before, const char *name);
