/* What every file of the model needs: GLib, translation, errors and a few words for arrays. */

#pragma once

#include <gio/gio.h>
#include <glib/gi18n.h>
#include <string.h>

/* The index that names nothing. */
#define MS_NONE G_MAXUINT32

static inline gpointer
ms_array_grow (GArray *array, gsize element_size)
{
  g_array_set_size (array, array->len + 1);
  return array->data + (array->len - 1) * element_size;
}

/* Appends one uninitialised element to a GArray and returns its address. */
#define ms_array_push(array, Type) ((Type *) ms_array_grow ((array), sizeof (Type)))

/* Frees a GArray but not its elements, which are returned with their @count. */
gpointer ms_array_finish (GArray *array, guint32 *count);

#define ms_array_new(Type) g_array_new (FALSE, FALSE, sizeof (Type))

/* Three-way comparison that cannot overflow. */
#define MS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define MS_ERROR (ms_error_quark ())

typedef enum
{
  MS_ERROR_UNRECOGNISED, /* no format claims the path */
  MS_ERROR_MALFORMED,
  MS_ERROR_TRUNCATED,  /* well formed as far as it goes */
  MS_ERROR_UNSUITABLE, /* sound, but it lacks what was asked of it */
  MS_ERROR_INCOMPLETE, /* it cannot be read without another file, which is missing or the wrong one */
  MS_ERROR_LIMIT,
  MS_ERROR_USAGE,
} MsError;

GQuark ms_error_quark (void);

/* Sets @error and returns FALSE. */
gboolean ms_fail (GError **error, MsError code, const char *format, ...) G_GNUC_PRINTF (3, 4);

/* For work that was done in parallel: returns TRUE if all @errors are NULL; else passes on the first and
 * frees the rest. */
gboolean ms_take_first_error (GError **errors, gsize count, GError **error);

/* Returns @count indexes, all MS_NONE. */
guint32 *ms_indexes_new (gsize count);

/* Returns a new set of the numbers in @ids, which may be NULL for none. They are held as GUINT_TO_POINTER().
 */
GHashTable *ms_id_set_copy (GHashTable *ids);

/* 100 * part / whole, or 0 if @whole is 0. */
static inline double
ms_percent (double part, double whole)
{
  return whole == 0 ? 0 : 100.0 * part / whole;
}

/* Selects the user's locale and the program's translations. */
void ms_init_locale (void);
