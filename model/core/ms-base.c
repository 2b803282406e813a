#include "model/core/ms-base.h"

#include "config.h"

#include <locale.h>

GQuark
ms_error_quark (void)
{
  return g_quark_from_static_string ("ms-error-quark");
}

gboolean
ms_fail (GError **error, MsError code, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (error, g_error_new_valist (MS_ERROR, (int) code, format, args));
  va_end (args);
  return FALSE;
}

guint32 *
ms_indexes_new (gsize count)
{
  return memset (g_new (guint32, count + 1), 0xff, (count + 1) * sizeof (guint32));
}

gpointer
ms_array_finish (GArray *array, guint32 *count)
{
  *count = array->len;
  return g_array_free (array, FALSE);
}

void
ms_init_locale (void)
{
  (void) setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE,
                  g_getenv ("MAKESPAN_LOCALEDIR") != NULL ? g_getenv ("MAKESPAN_LOCALEDIR") : LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
}

gboolean
ms_take_first_error (GError **errors, gsize count, GError **error)
{
  gboolean is_clean = TRUE;

  for (gsize i = 0; i < count; i++)
    if (errors[i] != NULL)
      {
        g_propagate_error (is_clean ? error : NULL, g_steal_pointer (&errors[i]));
        is_clean = FALSE;
      }
  return is_clean;
}

GHashTable *
ms_id_set_copy (GHashTable *ids)
{
  GHashTable *copy = g_hash_table_new (NULL, NULL);
  GHashTableIter iter;
  gpointer id;

  if (ids == NULL)
    return copy;
  for (g_hash_table_iter_init (&iter, ids); g_hash_table_iter_next (&iter, &id, NULL);)
    g_hash_table_add (copy, id);
  return copy;
}
