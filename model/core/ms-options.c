#include "model/core/ms-options.h"

struct MsOptions
{
  GHashTable *values; /* const MsOption * to text */
};

MsOptions *
ms_options_new (void)
{
  MsOptions *self = g_new (MsOptions, 1);

  self->values = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  return self;
}

static void
copy_value (gpointer option, gpointer value, gpointer values)
{
  g_hash_table_insert (values, option, g_strdup (value));
}

MsOptions *
ms_options_copy (const MsOptions *self)
{
  MsOptions *copy = ms_options_new ();

  if (self != NULL)
    g_hash_table_foreach (self->values, copy_value, copy->values);
  return copy;
}

void
ms_options_free (MsOptions *self)
{
  g_hash_table_unref (self->values);
  g_free (self);
}

static int
find_choice (const MsOption *option, const char *value)
{
  g_auto (GStrv) words = g_strsplit (option->placeholder, "|", -1);

  for (int i = 0; words[i] != NULL; i++)
    if (g_strcmp0 (words[i], value) == 0)
      return i;
  return -1;
}

/* Returns NULL unless @value is a list of counts. */
static GArray *
parse_counts (const char *value)
{
  g_auto (GStrv) words = g_strsplit (value, ",", -1);
  g_autoptr (GArray) counts = ms_array_new (gint64);

  for (char **word = words; *word != NULL; word++)
    if (!g_ascii_string_to_signed (g_strstrip (*word), 10, 1, G_MAXINT64, ms_array_push (counts, gint64),
                                   NULL))
      return NULL;
  return counts->len > 0 ? g_steal_pointer (&counts) : NULL;
}

GArray *
ms_options_get_counts (const MsOptions *self, const MsOption *option)
{
  return parse_counts (ms_options_get (self, option));
}

gboolean
ms_options_set (MsOptions *self, const MsOption *option, const char *value, GError **error)
{
  if (value == NULL)
    {
      g_hash_table_remove (self->values, option);
      return TRUE;
    }
  g_autoptr (GArray) counts = option->type == MS_OPTION_COUNTS ? parse_counts (value) : NULL;

  if (option->type == MS_OPTION_COUNTS && counts == NULL)
    return ms_fail (error, MS_ERROR_USAGE,
                    _ ("--%s takes whole numbers from 1 with commas between, not “%s”"), option->name, value);
  if (option->type == MS_OPTION_COUNT && !g_ascii_string_to_signed (value, 10, 0, G_MAXINT64, NULL, NULL))
    return ms_fail (error, MS_ERROR_USAGE, _ ("--%s takes a whole number from 0, not “%s”"), option->name,
                    value);
  if (option->type == MS_OPTION_CHOICE && find_choice (option, value) < 0)
    return ms_fail (error, MS_ERROR_USAGE, _ ("--%s takes one of %s, not “%s”"), option->name,
                    option->placeholder, value);
  if (option->type == MS_OPTION_FILE_NAME
      && (strchr (value, G_DIR_SEPARATOR) != NULL || value[strspn (value, ".")] == '\0'))
    return ms_fail (error, MS_ERROR_USAGE, _ ("--%s takes a file name without a directory, not “%s”"),
                    option->name, value);
  g_hash_table_insert (self->values, (gpointer) option, g_strdup (value));
  return TRUE;
}

const char *
ms_options_get (const MsOptions *self, const MsOption *option)
{
  const char *value = self != NULL ? g_hash_table_lookup (self->values, option) : NULL;

  return value != NULL ? value : option->fallback;
}

/* Between the values of a repeated option: ASCII's unit separator. */
#define SEPARATOR "\x1f"

void
ms_options_add (MsOptions *self, const MsOption *option, const char *value)
{
  const char *before = g_hash_table_lookup (self->values, option);

  g_hash_table_insert (self->values, (gpointer) option,
                       before != NULL ? g_strconcat (before, SEPARATOR, value, NULL) : g_strdup (value));
}

GStrv
ms_options_get_all (const MsOptions *self, const MsOption *option)
{
  const char *values = ms_options_get (self, option);

  return g_strsplit (values != NULL ? values : "", SEPARATOR, -1);
}

gint64
ms_options_get_count (const MsOptions *self, const MsOption *option)
{
  const char *value = ms_options_get (self, option);

  return value != NULL ? g_ascii_strtoll (value, NULL, 10) : -1;
}

int
ms_options_get_choice (const MsOptions *self, const MsOption *option)
{
  return find_choice (option, ms_options_get (self, option));
}

void
ms_options_set_flag (MsOptions *self, const MsOption *option, gboolean is_set)
{
  ms_options_set (self, option, is_set ? "" : NULL, NULL);
}

void
ms_options_set_choice (MsOptions *self, const MsOption *option, guint position)
{
  g_auto (GStrv) words = g_strsplit (option->placeholder, "|", 0);

  ms_options_set (self, option, words[MIN (position, g_strv_length (words))], NULL);
}
