#include "model/core/ms-notices.h"

GPtrArray *
ms_notices_new (void)
{
  return g_ptr_array_new_with_free_func (g_free);
}

void
ms_notices_add (GPtrArray *notices, MsNoticeKind kind, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *raw = g_strdup_vprintf (format, args);
  va_end (args);

  g_autofree char *text = g_utf8_make_valid (raw, -1);
  gsize size = strlen (text) + 1;
  MsNotice *notice = g_malloc (sizeof *notice + size);

  notice->kind = kind;
  memcpy (notice->text, text, size);
  g_ptr_array_add (notices, notice);
}

void
ms_notices_extend (GPtrArray *notices, const GPtrArray *more)
{
  for (guint i = 0; i < more->len; i++)
    {
      const MsNotice *notice = more->pdata[i];

      ms_notices_add (notices, notice->kind, "%s", notice->text);
    }
}
