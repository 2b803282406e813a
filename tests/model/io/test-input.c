#include "model/io/ms-files.h"
#include "model/io/ms-input.h"
#include "tests/support/ms-test.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void
assert_reads_as (const void *bytes, gsize length, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) text =
      ms_input_read_text (ms_test_write ("a file", bytes, (gssize) length), G_MAXSIZE, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
test_encodings_and_gzip (void)
{
  static const char *const encodings[] = { "UTF-8", "UTF-16LE", "UTF-16BE" };
  g_autoptr (GString) marked = g_string_new ("\uFEFF");

  while (marked->len < 300000)
    g_string_append (marked, "核 🙂 kernel\r\n");
  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      gsize length;
      g_autofree char *bytes = g_convert (marked->str, -1, encodings[i], "UTF-8", NULL, &length, NULL);
      g_autoptr (GString) members = g_string_new (NULL);

      assert_reads_as (bytes, length, marked->str + 3);
      ms_test_gzip (members, bytes, 1);
      ms_test_gzip (members, bytes + 1, 1000);
      ms_test_gzip (members, bytes + 1001, length - 1001);
      assert_reads_as (members->str, members->len, marked->str + 3);
    }
  assert_reads_as ("", 0, "");
}

static void
test_refusals (void)
{
  g_autoptr (GString) packed = g_string_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (MsJob) job = ms_job_new ();
  char byte;

  ms_test_gzip (packed, "some text", 9);
  g_assert_null (
      ms_input_read_text (ms_test_write ("cut.gz", packed->str, (gssize) packed->len - 5), 100, &error));
  g_assert_error (error, MS_ERROR, MS_ERROR_TRUNCATED);
  g_clear_error (&error);
  g_assert_null (
      ms_input_read_text (ms_test_write ("long.gz", packed->str, (gssize) packed->len), 8, &error));
  g_assert_error (error, MS_ERROR, MS_ERROR_LIMIT);
  g_clear_error (&error);
  g_assert_no_errno (mkfifo (ms_test_path ("fifo"), 0600));
  g_assert_null (ms_input_open (ms_test_path ("fifo"), MS_INPUT_TEXT, NULL, &error));
  g_assert_error (error, MS_ERROR, MS_ERROR_UNSUITABLE);
  g_clear_error (&error);

  g_autoptr (MsInput) input = ms_input_open (ms_test_path ("long.gz"), MS_INPUT_TEXT, job, NULL);

  ms_job_cancel (job);
  g_assert_cmpint (ms_input_read (input, &byte, 1, &error), ==, -1);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_shrinking (void)
{
  g_autofree char *text = g_strnfill (1 << 18, 'a');
  const char *path = ms_test_write ("shrinks", text, -1);
  g_autoptr (MsInput) input = ms_input_open (path, MS_INPUT_TEXT, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_no_errno (truncate (path, 1 << 17));
  g_assert_cmpint (ms_input_read_fully (input, text, 1 << 18, NULL), ==, 1 << 17);
  g_assert_cmpint (ms_input_read (input, text, 1, &error), ==, -1);
  g_assert_error (error, MS_ERROR, MS_ERROR_MALFORMED);
}

/* Writes @length bytes at @offset of a file that is half read. Returns whether the rest can be read. */
static gboolean
survives_writing (off_t offset, gsize length)
{
  g_autofree char *text = g_strnfill (1 << 19, 'a');
  const char *path = ms_test_write ("changes", text, 1 << 18);
  int file = open (path, O_WRONLY);

  g_assert_no_errno (futimens (file, (struct timespec[]){ { 1, 0 }, { 1, 0 } }));

  g_autoptr (MsInput) input = ms_input_open (path, MS_INPUT_TEXT, NULL, NULL);

  g_assert_cmpint (ms_input_read_fully (input, text, 1 << 17, NULL), ==, 1 << 17);
  memset (text, 'b', length);
  g_assert_cmpint (pwrite (file, text, length, offset), ==, (gssize) length);
  close (file);
  g_assert_cmpint (ms_input_read_fully (input, text, 1 << 19, NULL), >=, 1 << 17);
  return ms_input_read (input, text, 1, NULL) == 0;
}

static void
test_rewriting (void)
{
  g_assert_true (survives_writing (1 << 18, 100));
  g_assert_false (survives_writing (1 << 16, 100));
  g_assert_false (survives_writing (0, (1 << 18) + 100));
}

static void
test_output_replaces_only_when_complete (void)
{
  const char *path = ms_test_write ("out/report", "old", -1);

  for (int commit = 0; commit < 2; commit++)
    {
      MsOutput *out = ms_output_new_for_file (path, NULL, NULL);

      g_string_append_printf (out->text, "%100000s", "new");
      g_assert_true (ms_output_drain (out));
      g_assert_true (!commit || ms_output_commit (out, NULL));
      ms_output_free (out);

      g_autoptr (GString) text = ms_input_read_text (path, G_MAXSIZE, NULL);
      g_autoptr (GPtrArray) files = ms_files_match (ms_test_path ("out"), "*");

      g_assert_cmpuint (text->len, ==, commit ? 100000 : 3);
      g_assert_cmpuint (files->len, ==, 1);
    }
}

static char *
find_marker (const char *directory)
{
  return ms_files_find (directory, "m*.json");
}

static void
test_search (void)
{
  const char *expected[] = { ms_test_write ("t/a/m2.json.gz", "", 0), ms_test_write ("t/a/z/m.json", "", 0),
                             ms_test_write ("t/a-b/m.json", "", 0) };

  ms_test_write ("t/a/m1.json", "", 0);
  ms_test_write ("t/a-b/m.json.gz", "", 0);
  g_assert_no_errno (symlink ("..", ms_test_path ("t/a/loop")));

  g_autoptr (GPtrArray) found = ms_files_search (ms_test_path ("t"), find_marker, NULL);

  g_assert_cmpuint (found->len, ==, G_N_ELEMENTS (expected));
  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    g_assert_cmpstr (found->pdata[i], ==, expected[i]);
}

int
main (int argc, char **argv)
{
  ms_test_init (&argc, &argv);
  g_test_add_func ("/input/encodings-and-gzip", test_encodings_and_gzip);
  g_test_add_func ("/input/refusals", test_refusals);
  g_test_add_func ("/input/shrinking", test_shrinking);
  g_test_add_func ("/input/rewriting", test_rewriting);
  g_test_add_func ("/output/replaces-only-when-complete", test_output_replaces_only_when_complete);
  g_test_add_func ("/files/search", test_search);
  return g_test_run ();
}
