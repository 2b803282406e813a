#include "app/gui/ms-shortcuts.h"

#include <adwaita.h>
#include <glib/gi18n.h>

/* An entry without keys begins a group. */
static const struct
{
  const char *title, *keys;
} entries[] = {
  { N_ ("Moving About") },
  { N_ ("Zoom in, about the pointer (or Ctrl+wheel, or pinch)"), "w plus" },
  { N_ ("Zoom out"), "s minus" },
  { N_ ("Pan (or the wheel, or Shift+drag)"), "a d Left Right" },
  { N_ ("Fit the selection (or double-click)"), "f" },
  { N_ ("Fit everything"), "0" },
  { N_ ("Previous zoom"), "BackSpace" },
  { N_ ("Selecting") },
  { N_ ("Neighbour in the lane"), "comma period" },
  { N_ ("Nearest bar above or below"), "<Shift>Up <Shift>Down" },
  { N_ ("Producer or caller, consumer or callee"), "bracketleft bracketright" },
  { N_ ("Back along the cause of a late start"), "b" },
  { N_ ("Search"), "<Control>f slash" },
  { N_ ("Next and previous match"), "Return <Shift>Return" },
  { N_ ("Clear the range, the search or the selection"), "Escape" },
  { N_ ("Timeline") },
  { N_ ("Add or remove a marker (or click the ruler)"), "m" },
  { N_ ("Take what is in view as the range (or drag)"), "t" },
  { N_ ("Pin or unpin a lane"), "p" },
  { N_ ("Menu of lanes and groups"), "<Shift>F10" },
  { N_ ("Map of Tiles") },
  { N_ ("Pick a neighbour, or with Shift a rectangle"), "Left Right Up Down" },
  { N_ ("Move without picking"), "<Control>Left <Control>Right" },
  { N_ ("Add or remove a tile (or Ctrl-click)"), "space" },
  { N_ ("All tiles"), "<Control>a" },
  { N_ ("Graph") },
  { N_ ("Next edge of the task"), "e" },
  { N_ ("Actual size"), "r" },
  { N_ ("Window") },
  { N_ ("Go to a page"), "1...6" },
  { N_ ("Inspector"), "q" },
  { N_ ("Open a file"), "<Control>o" },
  { N_ ("Open a run folder"), "<Control><Shift>o" },
  { N_ ("Compare"), "<Control>d" },
  { N_ ("Export"), "<Control>e" },
  { N_ ("Copy as Image"), "<Control><Shift>c" },
  { N_ ("Reload"), "<Control>r" },
  { N_ ("Close the tab"), "<Control>w" },
  { N_ ("These keys"), "question" },
};

void
ms_show_shortcuts (GtkWindow *parent)
{
  GtkWidget *window = g_object_new (ADW_TYPE_PREFERENCES_WINDOW, "title", _ ("Keyboard Shortcuts"),
                                    "transient-for", parent, "destroy-with-parent", TRUE, "modal", TRUE,
                                    "search-enabled", FALSE, "default-height", 680, NULL);
  GtkWidget *page = adw_preferences_page_new (), *group = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      if (entries[i].keys == NULL)
        {
          group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ (entries[i].title), NULL);
          adw_preferences_page_add (ADW_PREFERENCES_PAGE (page), ADW_PREFERENCES_GROUP (group));
          continue;
        }

      GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (entries[i].title), NULL);

      adw_action_row_add_suffix (ADW_ACTION_ROW (row),
                                 g_object_new (GTK_TYPE_SHORTCUT_LABEL, "accelerator", entries[i].keys,
                                               "valign", GTK_ALIGN_CENTER, NULL));
      adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), row);
    }
  adw_preferences_window_add (ADW_PREFERENCES_WINDOW (window), ADW_PREFERENCES_PAGE (page));
  gtk_window_present (GTK_WINDOW (window));
}
