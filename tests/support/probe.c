/* A library that tests and benchmarks preload into the window, to look at it from outside. It answers each
 * line of standard input with lines of tab-separated fields, and then an empty one. probe.py asks the
 * questions. */

#define _GNU_SOURCE

#include <dlfcn.h>
#include <glib-unix.h>
#include <gtk/gtk.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>

/* A turn of the main loop that takes less is a timer that found nothing to do. */
#define LEAST_BUSY_MS 0.5

/* A turn lasts from one poll of the main loop to the next. Its length is the main thread's CPU time and its
 * waits for other threads, so other programs on the machine hardly change it. */
static _Thread_local gboolean is_main_thread;
static double waited, turn_start, compositing, compositing_start;
static double longest_own, longest_whole, last_busy;

static double
read_ms (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static double
read_held_ms (void)
{
  return read_ms (CLOCK_THREAD_CPUTIME_ID) + waited;
}

int
pthread_mutex_lock (pthread_mutex_t *mutex)
{
  static int (*_Atomic lock) (pthread_mutex_t *);

  if (lock == NULL)
    lock = dlsym (RTLD_NEXT, "pthread_mutex_lock");
  if (!is_main_thread)
    return lock (mutex);
  if (pthread_mutex_trylock (mutex) == 0)
    return 0;

  double start = read_ms (CLOCK_MONOTONIC);
  int result = lock (mutex);

  waited += read_ms (CLOCK_MONOTONIC) - start;
  return result;
}

static int
poll_between_turns (GPollFD *fds, guint count, int timeout)
{
  double whole = read_held_ms () - turn_start;

  longest_whole = MAX (longest_whole, whole);
  longest_own = MAX (longest_own, whole - compositing);
  if (whole >= LEAST_BUSY_MS)
    last_busy = read_ms (CLOCK_MONOTONIC);

  int result = g_poll (fds, count, timeout);

  turn_start = read_held_ms ();
  compositing = 0;
  return result;
}

/* Between the window's snapshot and the end of the frame, GTK composites. On a desktop the GPU does that. */
static void (*take_snapshot) (GtkWidget *, GtkSnapshot *);

static void
on_snapshot (GtkWidget *window, GtkSnapshot *snapshot)
{
  take_snapshot (window, snapshot);
  compositing_start = read_held_ms ();
}

static void
on_painted (GdkFrameClock *clock)
{
  if (compositing_start > 0)
    compositing += read_held_ms () - compositing_start;
  compositing_start = 0;
}

static void
watch_frames (GtkWidget *window)
{
  take_snapshot = GTK_WIDGET_GET_CLASS (window)->snapshot;
  GTK_WIDGET_GET_CLASS (window)->snapshot = on_snapshot;
  g_signal_connect (gtk_widget_get_frame_clock (window), "after-paint", G_CALLBACK (on_painted), NULL);
}

static GtkWidget *
get_window (void)
{
  return GTK_WIDGET (gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ())));
}

static void
print_holds (void)
{
  if (take_snapshot == NULL)
    watch_frames (get_window ());
  printf ("%.0f\t%.0f\t%.0f\t%.0f\n", longest_own, longest_whole, last_busy,
          read_ms (CLOCK_PROCESS_CPUTIME_ID));
  longest_own = longest_whole = 0;
}

/* @x and @y are where the surface of the widget's parent is, within that of its window. */
static void
print_widget (GtkWidget *widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native (widget);
  const char *id = gtk_buildable_get_buildable_id (GTK_BUILDABLE (widget));
  g_autofree char *text =
      g_strescape (GTK_IS_LABEL (widget)      ? gtk_label_get_text (GTK_LABEL (widget))
                   : GTK_IS_EDITABLE (widget) ? gtk_editable_get_text (GTK_EDITABLE (widget))
                   : GTK_IS_WINDOW (widget) && gtk_window_get_title (GTK_WINDOW (widget)) != NULL
                       ? gtk_window_get_title (GTK_WINDOW (widget))
                       : "",
                   NULL);
  graphene_rect_t bounds;
  double left, top;

  if (!gtk_widget_get_mapped (widget) || !gtk_widget_compute_bounds (widget, GTK_WIDGET (native), &bounds))
    return;
  if (GTK_IS_POPOVER (widget))
    {
      x += gdk_popup_get_position_x (GDK_POPUP (gtk_native_get_surface (native)));
      y += gdk_popup_get_position_y (GDK_POPUP (gtk_native_get_surface (native)));
    }
  gtk_native_get_surface_transform (native, &left, &top);
  printf ("%s\t%s\t%s\t%s\t%.0f\t%.0f\t%.0f\t%.0f\n", G_OBJECT_TYPE_NAME (native),
          G_OBJECT_TYPE_NAME (widget), id != NULL ? id : "", text, x + left + bounds.origin.x,
          y + top + bounds.origin.y, bounds.size.width, bounds.size.height);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    print_widget (child, x, y);
}

static void
print_widgets (void)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    print_widget (window->data, 0, 0);
}

static void
print_pictures (GtkWidget *widget, const char *type)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    print_pictures (child, type);
  if (!gtk_widget_get_mapped (widget) || !g_str_equal (G_OBJECT_TYPE_NAME (widget), type))
    return;

  GtkSnapshot *snapshot = gtk_snapshot_new ();

  GTK_WIDGET_GET_CLASS (widget)->snapshot (widget, snapshot);

  g_autoptr (GskRenderNode) node = gtk_snapshot_free_to_node (snapshot);
  g_autoptr (GBytes) text = gsk_render_node_serialize (node);
  g_autofree char *digest = g_compute_checksum_for_bytes (G_CHECKSUM_SHA1, text);

  puts (digest);
}

static void
print_heap (void)
{
  size_t (*ask_sanitizer) (void) = dlsym (RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
  struct mallinfo2 heap = mallinfo2 ();

  printf ("%zu\n", ask_sanitizer != NULL ? ask_sanitizer () : heap.uordblks + heap.hblkhd);
}

static gboolean
answer (int fd, GIOCondition condition, gpointer unused)
{
  double start = read_held_ms ();
  char question[64];

  if (fgets (question, sizeof question, stdin) == NULL)
    return G_SOURCE_REMOVE;
  if (g_str_equal (question, "holds\n"))
    print_holds ();
  else if (g_str_equal (question, "widgets\n"))
    print_widgets ();
  else if (g_str_equal (question, "heap\n"))
    print_heap ();
  else if (g_str_has_prefix (question, "picture "))
    print_pictures (get_window (), g_strchomp (question + strlen ("picture ")));
  putchar ('\n');
  (void) fflush (stdout);
  turn_start += read_held_ms () - start;
  return G_SOURCE_CONTINUE;
}

/* GTK miscounts presses when one of its own popups takes the pointer, says so, and carries on. */
static GLogWriterOutput
write_log (GLogLevelFlags level, const GLogField *fields, gsize n_fields, gpointer unused)
{
  for (gsize i = 0; i < n_fields; i++)
    if (g_str_equal (fields[i].key, "MESSAGE")
        && g_str_has_prefix (fields[i].value, "Broken accounting of active state"))
      return G_LOG_WRITER_HANDLED;
  return g_log_writer_default (level, fields, n_fields, NULL);
}

__attribute__ ((constructor)) static void
install (void)
{
  is_main_thread = TRUE;
  g_unsetenv ("LD_PRELOAD");
  g_log_set_writer_func (write_log, NULL, NULL);
  g_main_context_set_poll_func (NULL, poll_between_turns);
  /* After input and frames, so that an answer tells of their effects. */
  g_unix_fd_add_full (G_PRIORITY_DEFAULT_IDLE, STDIN_FILENO, G_IO_IN | G_IO_HUP, answer, NULL, NULL);
}
