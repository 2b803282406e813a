#include "app/gui/ms-samples.h"

#include "app/commands/ms-comparing.h"
#include "widgets/ms-report-cards.h"

#define N_COLUMNS 3

typedef struct
{
  const char *name, *title, *description;
  const char *baseline; /* the sample that it is compared with; may be NULL */
  const char *entry;    /* what in it is opened; NULL for all of it */
} Sample;

static const Sample samples[] = {
  { "decode-layer", N_ ("simpler capture"), N_ ("A decode layer with a stall to find") },
  { "decode-layer-tuned", N_ ("Comparison"), N_ ("The same layer before and after a fix"), "decode-layer" },
  { "three-ranks", N_ ("Several ranks"), N_ ("Three devices and their host on one axis") },
  { "serving-log", N_ ("Host log"), N_ ("Each call of a serving process") },
  { "first-nan", N_ ("Dumped tensors"), N_ ("Which task made the first NaN?"),
    .entry = "args_dump/args_dump.json" },
  { "wafer", N_ ("Cerebras run"), N_ ("Calls and wavelets on a few tiles") },
  { "npu-inference", N_ ("Intel NPU profile"), N_ ("Raw counters of a small network") },
  { "training.trace.json.gz", N_ ("Chrome trace"), N_ ("Training steps that wait for data") },
  { "compiler.folded", N_ ("Folded stacks"), N_ ("A compiler’s flame graph") },
};

void
ms_samples_fill (GtkGrid *grid)
{
  for (int i = 0; i < (int) G_N_ELEMENTS (samples); i++)
    {
      GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2),
                *description = ms_label_new (_ (samples[i].description), "caption", FALSE);

      gtk_widget_add_css_class (description, "dim-label");
      gtk_box_append (GTK_BOX (box), ms_label_new (_ (samples[i].title), NULL, FALSE));
      gtk_box_append (GTK_BOX (box), description);
      gtk_grid_attach (grid,
                       g_object_new (GTK_TYPE_BUTTON, "child", box, "css-classes",
                                     (const char *[]){ "card", "sample", NULL }, "action-target",
                                     g_variant_new_string (samples[i].name), "action-name", "win.open-sample",
                                     NULL),
                       i % N_COLUMNS, i / N_COLUMNS, 1, 1);
    }
}

/* A file that is there already is left alone, so that a tab that has it open is not told of a change. */
static gboolean
unpack_file (const char *resource, const char *path, GError **error)
{
  g_autoptr (GBytes) bytes = g_resources_lookup_data (resource, 0, error);
  g_autofree char *old = NULL;
  gsize size;

  if (bytes == NULL)
    return FALSE;
  return (g_file_get_contents (path, &old, &size, NULL) && size == g_bytes_get_size (bytes)
          && memcmp (old, g_bytes_get_data (bytes, NULL), size) == 0)
         || g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes),
                                      G_FILE_SET_CONTENTS_NONE, 0644, error);
}

/* Returns the path of the file or folder. */
static char *
unpack (const char *name, GError **error)
{
  g_autofree char *resource = g_build_path ("/", MS_RESOURCE_PATH "/samples", name, NULL),
                  *path = g_build_filename (g_get_user_cache_dir (), "makespan", "samples", name, NULL),
                  *folder = g_path_get_dirname (path);
  g_auto (GStrv) children = g_resources_enumerate_children (resource, 0, NULL);

  g_mkdir_with_parents (folder, 0700);
  if (children == NULL)
    return unpack_file (resource, path, error) ? g_steal_pointer (&path) : NULL;
  for (char **child = children; *child != NULL; child++)
    {
      g_autofree char *inner = g_build_path ("/", name, *child, NULL), *unpacked = unpack (inner, error);

      if (unpacked == NULL)
        return NULL;
    }
  return g_steal_pointer (&path);
}

void
ms_sample_open (MsWindow *window, const char *name)
{
  for (const Sample *sample = samples; sample < samples + G_N_ELEMENTS (samples); sample++)
    {
      if (!g_str_equal (sample->name, name))
        continue;

      g_autoptr (GError) error = NULL;
      g_autofree char *path = unpack (name, &error), *baseline = path != NULL && sample->baseline != NULL
                                                                     ? unpack (sample->baseline, &error)
                                                                     : NULL;
      g_autoptr (GFile) file = path != NULL ? g_file_new_build_filename (path, sample->entry, NULL) : NULL;
      g_autoptr (MsOptions) options = ms_options_new ();

      ms_options_set (options, &ms_option_baseline, baseline, NULL);
      if (error == NULL)
        ms_window_open (window, file, options);
      else
        ms_toast (GTK_WIDGET (window), error->message);
    }
}
