/* Where a run's files are, the size of its grid, and which program each tile has. */

#include "model/formats/cerebras/ms-cerebras-private.h"
#include "model/io/ms-files.h"
#include "model/io/ms-json.h"

/* An ELF has 24 bits for a tile's index, and 20 for each side of a rectangle. */
#define MAX_TILES (1 << 24)
#define SIDE_BITS 20
#define MAX_STREAMS 65536

/* A wafer has under a million. */
#define MAX_CLAIMED_TILES (1 << 21)

static gboolean
holds (const char *directory, const char *name, GFileTest test)
{
  g_autofree char *path = g_build_filename (directory, name, NULL);

  return g_file_test (path, test);
}

static gboolean
has_stream (const char *directory)
{
  return holds (directory, "stream0", G_FILE_TEST_IS_REGULAR);
}

static GPtrArray *
list_elfs (const char *root, const char *folder)
{
  g_autofree char *directory = g_build_filename (root, folder, NULL);

  return ms_files_match (directory, "*.elf");
}

static gboolean
has_elfs (const char *root, const char *folder)
{
  g_autoptr (GPtrArray) paths = list_elfs (root, folder);

  return paths->len > 0;
}

static char *
get_directory (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR) ? g_strdup (path) : g_path_get_dirname (path);
}

gboolean
ms_cerebras_is_trace (const char *path)
{
  g_autofree char *directory = get_directory (path);

  return has_stream (directory);
}

char *
ms_cerebras_find (const char *directory)
{
  return holds (directory, "simfab_traces", G_FILE_TEST_IS_DIR)
                 || holds (directory, "out/simfab_traces", G_FILE_TEST_IS_DIR) || has_elfs (directory, "bin")
                 || has_elfs (directory, "out/bin")
             ? g_strdup (directory)
             : NULL;
}

static char *
find_traces (const char *root, const char *named, gboolean may_try_here, GError **error)
{
  static const char *const places[] = { "simfab_traces", "out/simfab_traces", "../simfab_traces" };
  g_autoptr (GPtrArray) tried = g_ptr_array_new_null_terminated (0, g_free, TRUE);

  if (named != NULL)
    g_ptr_array_add (tried, g_strdup (named));
  for (gsize i = 0; named == NULL && i < G_N_ELEMENTS (places); i++)
    {
      g_ptr_array_add (tried, g_build_filename (root, places[i], NULL));
      may_try_here &= !holds (root, places[i], G_FILE_TEST_IS_DIR);
    }
  if (named == NULL && may_try_here)
    g_ptr_array_add (tried, g_strdup ("./simfab_traces"));
  for (guint i = 0; i < tried->len; i++)
    if (has_stream (tried->pdata[i]))
      return g_ptr_array_steal_index (tried, i);

  g_autofree char *list = g_strjoinv (", ", (char **) tried->pdata);

  ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: no simulator trace was found. Looked for stream0 in: %s"),
           root, list);
  return NULL;
}

static gboolean
find_directories (MsCerebras *self, const char *path, const MsOptions *options, GError **error)
{
  const char *traces = ms_options_get (options, &ms_option_trace_dir);
  const char *bins = ms_options_get (options, &ms_option_bin_root);
  g_autofree char *directory = get_directory (path);
  gboolean is_trace = has_stream (directory);
  g_autofree char *parent = g_build_filename (directory, "..", NULL);
  g_autofree char *root = is_trace ? g_canonicalize_filename (parent, NULL) : g_strdup (directory);

  self->trace_directory = find_traces (root, traces == NULL && is_trace ? directory : traces,
                                       ms_options_get (options, &ms_option_command_line) != NULL, error);
  if (self->trace_directory == NULL)
    return FALSE;
  if (bins != NULL && !has_elfs (bins, "bin"))
    return ms_fail (error, MS_ERROR_UNSUITABLE, _ ("%s: --bin-root has no bin/*.elf"), bins);
  if (bins != NULL || has_elfs (root, "bin"))
    self->bin_root = g_strdup (bins != NULL ? bins : root);
  else if (has_elfs (root, "out/bin"))
    self->bin_root = g_build_filename (root, "out", NULL);
  return TRUE;
}

static gboolean
read_programs (MsRun *run, MsJob *job, GError **error)
{
  static const char *const folders[] = { "bin", "west/bin", "east/bin" };
  MsCerebras *self = run->records;

  for (gsize i = 0; self->bin_root != NULL && i < G_N_ELEMENTS (folders); i++)
    {
      g_autoptr (GPtrArray) paths = list_elfs (self->bin_root, folders[i]);

      for (guint k = 0; k < paths->len; k++)
        {
          g_autoptr (MsProgram) program =
              ms_job_check (job, error) ? ms_program_read (paths->pdata[k], run->names, error) : NULL;
          g_autofree char *name = ms_files_get_name (paths->pdata[k]);

          if (program == NULL)
            return FALSE;
          program->name = g_build_filename (folders[i], name, NULL);
          g_ptr_array_add (run->inputs, g_strdup (program->path));
          if (program->functions->len > 0)
            g_ptr_array_add (self->programs, g_steal_pointer (&program));
        }
    }
  return TRUE;
}

static gboolean
read_grid (MsRun *run, GError **error)
{
  static const char *const keys[] = { "xsize", "ysize", "traceFiles" };
  MsCerebras *self = run->records;
  char *path = g_build_filename (self->trace_directory, "global_simdata.json", NULL);
  gint64 width = 0, height = 0, n_streams = 0, *numbers[] = { &width, &height, &n_streams };

  g_ptr_array_add (run->inputs, path);
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_autoptr (MsJson) json = ms_json_open (path, NULL, error);
      MsText key;

      if (json == NULL)
        return FALSE;
      MS_JSON_FOREACH_MEMBER (json, &key)
        {
          gsize i = 0;

          while (i < G_N_ELEMENTS (keys) && !ms_text_is (key, keys[i]))
            i++;
          if (i == G_N_ELEMENTS (keys) || ms_json_peek (json) == MS_JSON_NULL)
            ms_json_skip (json);
          else if (!ms_json_read_int (json, numbers[i]))
            ms_json_fail (json, MS_ERROR_MALFORMED, _ ("“%s” must be written as an integer"), keys[i]);
        }
      if (!ms_json_finish (json, error))
        return FALSE;
    }
  if ((width == 0 || height == 0) && self->programs->len > 0)
    {
      width = ((const MsProgram *) self->programs->pdata[0])->grid_width;
      height = ((const MsProgram *) self->programs->pdata[0])->grid_height;
    }
  if (width <= 0 || height <= 0 || width > MAX_TILES / height)
    return ms_fail (error, MS_ERROR_MALFORMED,
                    _ ("%s: neither this file nor a program gives a usable size of the grid"), path);
  if (n_streams < 0 || n_streams > MAX_STREAMS)
    return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: traceFiles must be from 0 to %d"), path, MAX_STREAMS);
  self->width = (guint32) width;
  self->height = (guint32) height;
  self->n_streams = (guint32) MAX (n_streams, 1);
  return TRUE;
}

/* Adds its tiles to @n_claimed. */
static gboolean
place_rectangle (MsCerebras *self, guint32 program, guint64 rectangle, guint64 *n_claimed, GError **error)
{
  guint32 first = rectangle >> 2 * SIDE_BITS, mask = (1u << SIDE_BITS) - 1;
  guint32 left = first % self->width, right = left + MAX (rectangle & mask, 1);
  guint32 top = first / self->width, bottom = top + MAX (rectangle >> SIDE_BITS & mask, 1);

  right = MIN (right, self->width);
  bottom = CLAMP (self->height, top, bottom);
  *n_claimed += (guint64) (right - left) * (bottom - top);
  if (*n_claimed > MAX_CLAIMED_TILES)
    return ms_fail (error, MS_ERROR_LIMIT, _ ("%s: the programs claim more than the limit of %d tiles"),
                    ((const MsProgram *) self->programs->pdata[program])->path, MAX_CLAIMED_TILES);
  for (guint32 y = top; y < bottom; y++)
    for (guint32 x = left; x < right; x++)
      {
        guint32 tile = y * self->width + x, owner = ms_id_map_add (&self->program_of, tile, program);

        if (owner != program)
          return ms_fail (error, MS_ERROR_MALFORMED, _ ("tile %u is claimed by both %s and %s"), tile,
                          ((const MsProgram *) self->programs->pdata[owner])->path,
                          ((const MsProgram *) self->programs->pdata[program])->path);
      }
  return TRUE;
}

gboolean
ms_cerebras_read_layout (MsRun *run, const char *path, const MsOptions *options, MsJob *job, GError **error)
{
  MsCerebras *self = run->records;
  guint64 n_claimed = 0;

  if (!find_directories (self, path, options, error) || !read_programs (run, job, error)
      || !read_grid (run, error))
    return FALSE;
  for (guint32 i = 0; i < self->programs->len; i++)
    {
      const GArray *rectangles = ((const MsProgram *) self->programs->pdata[i])->rectangles;

      for (guint k = 0; k < rectangles->len; k++)
        if (!ms_job_check (job, error)
            || !place_rectangle (self, i, g_array_index (rectangles, guint64, k), &n_claimed, error))
          return FALSE;
    }
  return TRUE;
}
