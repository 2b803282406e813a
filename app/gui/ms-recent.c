#include "app/gui/ms-recent.h"

#include "app/gui/ms-settings.h"
#include "model/core/ms-base.h"
#include "widgets/ms-report-cards.h"

#define KEY "recent-runs"
#define MAX_KEPT 10
#define MAX_ON_START_PAGE 5
#define MAX_MENU_LABEL 60

static GVariantIter *
iterate (void)
{
  GVariantIter *runs;

  g_settings_get (ms_settings_get (), KEY, "a(ss)", &runs);
  return runs;
}

void
ms_recent_add (const char *name, const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);
  g_autoptr (GVariantIter) old = iterate ();
  GVariantBuilder runs = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a(ss)"));
  const char *old_name, *old_uri;

  g_variant_builder_add (&runs, "(ss)", name, uri);
  for (guint count = 1; count < MAX_KEPT && g_variant_iter_next (old, "(&s&s)", &old_name, &old_uri);)
    if (!g_str_equal (old_uri, uri))
      {
        g_variant_builder_add (&runs, "(ss)", old_name, old_uri);
        count++;
      }
  g_settings_set (ms_settings_get (), KEY, "a(ss)", &runs);
}

void
ms_recent_clear (void)
{
  g_settings_reset (ms_settings_get (), KEY);
}

static void
fill_menu (GMenu *menu)
{
  g_autoptr (GVariantIter) runs = iterate ();

  g_menu_remove_all (menu);
  for (const char *name, *uri; g_variant_iter_next (runs, "(&s&s)", &name, &uri);)
    {
      glong excess = g_utf8_strlen (name, -1) - MAX_MENU_LABEL;
      g_autofree char *label =
          g_strconcat (excess > 0 ? "…" : "", g_utf8_offset_to_pointer (name, MAX (excess, 0)), NULL);
      g_autoptr (GMenuItem) item = ms_menu_item_new (label);

      g_menu_item_set_action_and_target (item, "app.open-uri", "s", uri);
      g_menu_append_item (menu, item);
    }
  if (g_variant_iter_n_children (runs) > 0)
    g_menu_append (menu, _ ("Clear Recent Runs"), "app.clear-recent");
}

static GtkWidget *
new_row (const char *name, const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autofree char *path = g_file_get_parse_name (file);
  GtkWidget *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "margin-start", 12,
                                 "margin-end", 12, "margin-top", 8, "margin-bottom", 8, NULL);
  GtkWidget *row =
      g_object_new (ADW_TYPE_PREFERENCES_ROW, "child", box, "tooltip-text", path, "action-target",
                    g_variant_new_string (uri), "action-name", "app.open-uri", NULL);
  GtkWidget *place = ms_label_new (path, "dim-label", FALSE);

  gtk_widget_add_css_class (place, "caption");
  gtk_label_set_ellipsize (GTK_LABEL (place), PANGO_ELLIPSIZE_MIDDLE);
  gtk_box_append (GTK_BOX (box), ms_label_new (name, NULL, FALSE));
  gtk_box_append (GTK_BOX (box), place);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  return row;
}

static void
fill_list (AdwBin *bin)
{
  g_autoptr (GVariantIter) runs = iterate ();
  GtkWidget *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Recent Runs"), NULL);
  const char *name, *uri;

  for (guint i = 0; i < MAX_ON_START_PAGE && g_variant_iter_next (runs, "(&s&s)", &name, &uri); i++)
    adw_preferences_group_add (ADW_PREFERENCES_GROUP (group), new_row (name, uri));
  adw_bin_set_child (bin, group);
  gtk_widget_set_visible (GTK_WIDGET (bin), g_variant_iter_n_children (runs) > 0);
}

void
ms_recent_attach_menu (GMenu *menu)
{
  g_signal_connect_object (ms_settings_get (), "changed::" KEY, G_CALLBACK (fill_menu), menu,
                           G_CONNECT_SWAPPED);
  fill_menu (menu);
}

void
ms_recent_attach_list (AdwBin *bin)
{
  g_signal_connect_object (ms_settings_get (), "changed::" KEY, G_CALLBACK (fill_list), bin,
                           G_CONNECT_SWAPPED);
  fill_list (bin);
}
