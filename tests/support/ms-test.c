#include "tests/support/ms-test.h"

#include "model/io/ms-files.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdlib.h>

static char scratch[PATH_MAX];

static void
remove_scratch (void)
{
  ms_files_remove_tree (scratch);
}

void
ms_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  g_snprintf (scratch, sizeof scratch, "%s/makespan-test-XXXXXX", g_get_tmp_dir ());
  g_assert_nonnull (g_mkdtemp (scratch));
  g_assert_cmpint (atexit (remove_scratch), ==, 0);
}

const char *
ms_test_path (const char *name)
{
  g_autofree char *path = g_build_filename (scratch, g_test_get_path (), name, NULL);

  return g_intern_string (path);
}

const char *
ms_test_write (const char *name, const void *bytes, gssize length)
{
  const char *path = ms_test_path (name);
  g_autofree char *directory = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (directory, 0700), ==, 0);
  /* Replacing a file would wait for the disk. */
  (void) g_remove (path);
  g_assert_true (g_file_set_contents_full (path, bytes, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

const char *
ms_test_write_json (const char *name, const char *format, ...)
{
  va_list args;

  va_start (args, format);
  g_autofree char *text = g_strdup_vprintf (format, args);
  va_end (args);

  return ms_test_write (name, g_strdelimit (text, "'", '"'), -1);
}

void
ms_test_gzip (GString *out, const void *bytes, gsize length)
{
  g_autoptr (GZlibCompressor) compressor = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  gsize room = 2 * length + 64, used, made;
  g_autofree char *packed = g_malloc (room);

  g_assert_cmpint (g_converter_convert (G_CONVERTER (compressor), bytes, length, packed, room,
                                        G_CONVERTER_INPUT_AT_END, &used, &made, NULL),
                   ==, G_CONVERTER_FINISHED);
  g_string_append_len (out, packed, (gssize) made);
}

MsRun *
ms_test_try_load (const char *path, const MsOptions *options, GError **error)
{
  g_autoptr (GPtrArray) sources = ms_discover (path, (MsSearch){ 0 }, NULL, error);

  if (sources == NULL)
    return NULL;
  g_assert_cmpuint (sources->len, ==, 1);
  return ms_source_load (sources->pdata[0], options, NULL, error);
}

MsRun *
ms_test_load (const char *path)
{
  g_autoptr (GError) error = NULL;
  MsRun *run = ms_test_try_load (path, NULL, &error);

  g_assert_no_error (error);
  return run;
}

void
ms_test_assert_refused (const char *path, const char *word)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (MsRun) run = ms_test_try_load (path, NULL, &error);

  if (run != NULL)
    g_error ("%s was not refused for its “%s”", path, word);
  else if (!g_str_has_prefix (error->message, path) || strstr (error->message + strlen (path), word) == NULL)
    g_error ("“%s” does not name both the file and “%s”", error->message, word);
}

gboolean
ms_test_has_notice (const MsRun *run, const char *word)
{
  for (guint i = 0; i < run->notices->len; i++)
    if (strstr (((const MsNotice *) run->notices->pdata[i])->text, word) != NULL)
      return TRUE;
  return FALSE;
}

static const MsOption *
find_option (const MsCommand *command, const char *name)
{
  const MsOption *const *option = command->options;

  while (*option != NULL && strcmp ((*option)->name, name) != 0)
    option++;
  g_assert_nonnull (*option);
  return *option;
}

char *
ms_test_write_report (MsRun *run, const char *name, MsReportFormat format, ...)
{
  const MsCommand *command = ms_command_find (name);
  g_autoptr (MsOptions) options = ms_options_new ();
  g_autoptr (MsOutput) out = ms_output_new_for_memory ();
  g_autoptr (GError) error = NULL;
  va_list args;

  va_start (args, format);
  for (const char *option; (option = va_arg (args, const char *)) != NULL;)
    g_assert_true (
        ms_options_set (options, find_option (command, option), va_arg (args, const char *), NULL));
  va_end (args);

  g_autoptr (MsReport) report =
      ms_command_applies (command, run, &error) ? command->report (run, options, NULL, &error) : NULL;

  g_assert_no_error (error);
  g_assert_true (ms_command_write (command, report, format, NULL, out, NULL));
  return g_strdup (out->text->str);
}

static gboolean
is_number (JsonNode *node)
{
  return JSON_NODE_HOLDS_VALUE (node)
         && (json_node_get_value_type (node) == G_TYPE_INT64
             || json_node_get_value_type (node) == G_TYPE_DOUBLE);
}

static gboolean
contains (JsonNode *actual, JsonNode *expected)
{
  gboolean same = actual != NULL && JSON_NODE_TYPE (actual) == JSON_NODE_TYPE (expected);

  if (same && JSON_NODE_HOLDS_OBJECT (expected))
    {
      g_autoptr (GList) keys = json_object_get_members (json_node_get_object (expected));

      for (GList *key = keys; key != NULL && same; key = key->next)
        {
          same = contains (json_object_get_member (json_node_get_object (actual), key->data),
                           json_object_get_member (json_node_get_object (expected), key->data));
          if (!same)
            g_printerr ("differs at %s\n", (const char *) key->data);
        }
      return same;
    }
  if (same && JSON_NODE_HOLDS_ARRAY (expected))
    {
      JsonArray *left = json_node_get_array (actual), *right = json_node_get_array (expected);

      same = json_array_get_length (left) == json_array_get_length (right);
      for (guint i = 0; i < json_array_get_length (right) && same; i++)
        same = contains (json_array_get_element (left, i), json_array_get_element (right, i));
      return same;
    }
  if (same && is_number (actual) && is_number (expected))
    return fabs (json_node_get_double (actual) - json_node_get_double (expected)) < 1e-9;
  return same && json_node_equal (actual, expected);
}

void
ms_test_assert_json (const char *actual, const char *expected)
{
  g_autofree char *quoted = g_strdelimit (g_strdup (expected), "'", '"');
  g_autoptr (JsonNode) left = json_from_string (actual, NULL);
  g_autoptr (JsonNode) right = json_from_string (quoted, NULL);

  g_assert_nonnull (right);
  if (!contains (left, right))
    g_error ("expected %s\nin %s", quoted, actual);
}

void
ms_test_assert_report (MsRun *run, const char *command, const char *expected)
{
  g_autofree char *json = ms_test_write_report (run, command, MS_REPORT_JSON, NULL);

  ms_test_assert_json (json, expected);
}

GRand *
ms_test_new_random (void)
{
  return g_rand_new_with_seed (20270102);
}
