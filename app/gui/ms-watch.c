#include "app/gui/ms-watch.h"

#include "model/io/ms-files.h"
#include "widgets/ms-work.h"

#include <glib/gstdio.h>

#define INTERVAL_MS 1000
#define REST_FACTOR 30 /* a look that takes long is followed by a rest this many times as long */

/* What is watched. Once looking has begun, only the look in progress touches it. */
typedef struct
{
  GPtrArray *files;       /* the run's own, the chief one first */
  char *folder;           /* where new runs may appear; NULL for nowhere */
  const MsFormat *format; /* of a run, whose neighbours are sought; NULL for a list */
  GHashTable *known;      /* the paths of the listed runs, or the names that were beside the run */
} Subject;

/* The stamps tell one state of some files from another, and are NULL while there is nothing to load. */
typedef struct
{
  char *stamp, *fresh_stamp;
  MsSource *fresh;
  gint64 duration; /* of the look, in microseconds */
} Sighting;

typedef struct
{
  char *seen, *told;
} History;

struct MsWatch
{
  Subject *subject;
  MsWatchFunc tell;
  GtkWidget *owner;
  History own, fresh;
  MsJob *looking;
  guint timer;
};

static void
clear_subject (gpointer data)
{
  Subject *subject = data;

  g_ptr_array_unref (subject->files);
  g_clear_pointer (&subject->known, g_hash_table_unref);
  g_free (subject->folder);
}

static void
release_subject (gpointer subject)
{
  g_atomic_rc_box_release_full (subject, clear_subject);
}

static void
free_sighting (gpointer data)
{
  Sighting *sighting = data;

  g_clear_pointer (&sighting->fresh, ms_source_free);
  g_free (sighting->fresh_stamp);
  g_free (sighting->stamp);
  g_free (sighting);
}

static char *
make_stamp (char *const *paths, guint count)
{
  g_autoptr (GString) stamp = g_string_new (NULL);
  GStatBuf status;

  for (guint i = 0; i < count; i++)
    if (g_stat (paths[i], &status) == 0)
      g_string_append_printf (stamp, "%s %lld %lld.%ld\n", paths[i], (long long) status.st_size,
                              (long long) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
    else if (i == 0)
      return NULL;
  return g_string_free (g_steal_pointer (&stamp), FALSE);
}

static void
keep_newest (const Subject *subject, const char *directory, MsSource **newest, MsJob *job)
{
  g_autoptr (GPtrArray) sources =
      ms_discover (directory, (MsSearch){ subject->format, .is_unasked = TRUE }, job, NULL);

  for (guint i = 0; sources != NULL && i < sources->len; i++)
    {
      const MsSource *source = sources->pdata[i];

      if (g_hash_table_contains (subject->known, source->paths[0])
          || (*newest != NULL
              && ms_files_get_mtime (source->paths[0]) < ms_files_get_mtime ((*newest)->paths[0])))
        continue;
      g_clear_pointer (newest, ms_source_free);
      *newest = ms_source_copy (source);
    }
}

/* The folder around a run may be anything, such as a home directory, so only what is new in it is searched.
 */
static MsSource *
find_neighbour (Subject *subject, MsJob *job)
{
  g_autoptr (GDir) dir = g_dir_open (subject->folder, 0, NULL);
  gboolean is_first_look = subject->known == NULL;
  MsSource *newest = NULL;

  if (is_first_look)
    subject->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (subject->folder, name, NULL);

      if (is_first_look)
        g_hash_table_add (subject->known, g_strdup (name));
      else if (!g_hash_table_contains (subject->known, name) && !ms_temp_folder_is_named (name)
               && g_file_test (path, G_FILE_TEST_IS_DIR))
        keep_newest (subject, path, &newest, job);
    }
  return newest;
}

static gpointer
look (gpointer data, MsJob *job, GError **error)
{
  Subject *subject = data;
  Sighting *sighting = g_new0 (Sighting, 1);
  gint64 start = g_get_monotonic_time ();

  sighting->stamp = make_stamp ((char **) subject->files->pdata, subject->files->len);
  if (subject->folder != NULL && subject->format != NULL)
    sighting->fresh = find_neighbour (subject, job);
  else if (subject->folder != NULL)
    keep_newest (subject, subject->folder, &sighting->fresh, job);
  if (sighting->fresh != NULL)
    sighting->fresh_stamp = make_stamp (sighting->fresh->paths, 1);
  sighting->duration = g_get_monotonic_time () - start;
  return sighting;
}

/* TRUE once for each state that has lasted from one look to the next. */
static gboolean
is_news (History *history, const char *stamp)
{
  gboolean news =
      stamp != NULL && g_strcmp0 (stamp, history->seen) == 0 && g_strcmp0 (stamp, history->told) != 0;

  g_free (history->seen);
  history->seen = g_strdup (stamp);
  if (news)
    {
      g_free (history->told);
      history->told = g_strdup (stamp);
    }
  return news;
}

static gboolean on_timer (gpointer watch);

static void
on_looked (gpointer watch, gpointer result, const GError *error)
{
  MsWatch *self = watch;
  Sighting *sighting = result;

  self->timer = g_timeout_add (MAX (INTERVAL_MS, sighting->duration * REST_FACTOR / 1000), on_timer, self);
  if (is_news (&self->own, sighting->stamp))
    self->tell (self->owner, NULL);
  if (is_news (&self->fresh, sighting->fresh_stamp))
    self->tell (self->owner, sighting->fresh);
  free_sighting (sighting);
}

static void
start_looking (MsWatch *self)
{
  static const MsWork work = { look, release_subject, free_sighting, on_looked };

  self->timer = 0;
  ms_work_start (&self->looking, &work, self, g_atomic_rc_box_acquire (self->subject));
}

static gboolean
on_timer (gpointer watch)
{
  MsWatch *self = watch;

  if (!gtk_widget_get_mapped (self->owner))
    return G_SOURCE_CONTINUE;
  start_looking (self);
  return G_SOURCE_REMOVE;
}

static Subject *
new_subject (void)
{
  Subject *subject = g_atomic_rc_box_new0 (Subject);

  subject->files = g_ptr_array_new_with_free_func (g_free);
  return subject;
}

static MsWatch *
new_watch (Subject *subject, MsWatchFunc tell, GtkWidget *owner)
{
  MsWatch *self = g_new (MsWatch, 1);

  *self = (MsWatch){ .subject = subject, .tell = tell, .owner = owner };
  self->own.told = make_stamp ((char **) subject->files->pdata, subject->files->len);
  start_looking (self);
  return self;
}

MsWatch *
ms_watch_new_for_run (const MsSource *source, const MsRun *run, MsWatchFunc tell, GtkWidget *owner)
{
  Subject *subject = new_subject ();

  if (source->archive != NULL)
    {
      g_ptr_array_add (subject->files, g_strdup (source->archive->path));
      return new_watch (subject, tell, owner);
    }
  for (guint i = 0; i < run->inputs->len; i++)
    g_ptr_array_add (subject->files, g_strdup (run->inputs->pdata[i]));
  subject->format = source->format;
  subject->folder = g_canonicalize_filename (
      g_file_test (source->paths[0], G_FILE_TEST_IS_DIR) ? ".." : "../..", source->paths[0]);
  return new_watch (subject, tell, owner);
}

MsWatch *
ms_watch_new_for_list (const char *path, const GPtrArray *sources, MsWatchFunc tell, GtkWidget *owner)
{
  Subject *subject = new_subject ();
  const MsArchive *archive = ((const MsSource *) sources->pdata[0])->archive;

  if (archive != NULL)
    {
      g_ptr_array_add (subject->files, g_strdup (archive->path));
      return new_watch (subject, tell, owner);
    }
  subject->folder = g_strdup (path);
  subject->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < sources->len; i++)
    g_hash_table_add (subject->known, g_strdup (((const MsSource *) sources->pdata[i])->paths[0]));
  return new_watch (subject, tell, owner);
}

void
ms_watch_free (MsWatch *self)
{
  ms_work_cancel (&self->looking);
  g_clear_handle_id (&self->timer, g_source_remove);
  release_subject (self->subject);
  g_free (self->own.seen);
  g_free (self->own.told);
  g_free (self->fresh.seen);
  g_free (self->fresh.told);
  g_free (self);
}
