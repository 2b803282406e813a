#include "app/gui/ms-session.h"

struct _MsSession
{
  GObject parent_instance;

  MsRun *run;
  MsRef selection;
  MsCallScope range; /* owns its lanes */
  MsCallScope view;
  GHashTable *groups;
  char *search;
};

G_DEFINE_FINAL_TYPE (MsSession, ms_session, G_TYPE_OBJECT)

MsSession *
ms_session_new (MsRun *run)
{
  MsSession *self = g_object_new (MS_TYPE_SESSION, NULL);

  self->run = ms_run_ref (run);
  return self;
}

MsRun *
ms_session_get_run (MsSession *self)
{
  return self->run;
}

void
ms_session_vary_run (MsSession *self, MsRun *variant)
{
  ms_run_unref (self->run);
  self->run = ms_run_ref (variant);
  g_free ((guint8 *) self->range.lanes);
  self->range = (MsCallScope){ 0 };
}

/* Returns the id of the selection's group if that is not among the chosen, and else MS_NONE. */
static guint32
find_unchosen_group (MsSession *self)
{
  MsRef group = self->groups != NULL ? ms_run_convert (self->run, self->selection, MS_REF_GROUP) : MS_NO_REF;

  return group.kind != MS_REF_NONE && !g_hash_table_contains (self->groups, GUINT_TO_POINTER (group.index))
             ? group.index
             : MS_NONE;
}

void
ms_session_set_groups (MsSession *self, GHashTable *ids)
{
  GHashTable *old = self->groups;

  self->groups = ids != NULL ? g_hash_table_ref (ids) : NULL;
  g_clear_pointer (&old, g_hash_table_unref);
  if (find_unchosen_group (self) != MS_NONE)
    ms_session_select (self, MS_NO_REF);
  g_signal_emit_by_name (self, "groups-changed");
}

GHashTable *
ms_session_get_groups (MsSession *self)
{
  return self->groups;
}

void
ms_session_set_view (MsSession *self, MsCallScope view)
{
  if (view.from == self->view.from && view.until == self->view.until)
    return;
  self->view = view;
  g_signal_emit_by_name (self, "view-changed");
}

MsCallScope
ms_session_get_view (MsSession *self)
{
  return self->view;
}

MsRef
ms_session_get_selection (MsSession *self)
{
  return self->selection;
}

void
ms_session_select (MsSession *self, MsRef ref)
{
  if (ms_ref_equal (ref, self->selection))
    return;
  self->selection = ref;
  if (find_unchosen_group (self) != MS_NONE)
    {
      g_autoptr (GHashTable) ids = ms_id_set_copy (self->groups);

      g_hash_table_add (ids, GUINT_TO_POINTER (find_unchosen_group (self)));
      ms_session_set_groups (self, ids);
    }
  g_signal_emit_by_name (self, "selection-changed");
}

char *
ms_session_dup_selection_label (MsSession *self)
{
  GString *label = g_string_new (NULL);
  MsRef ref = self->selection.kind == MS_REF_SLICE ? ms_run_convert (self->run, self->selection, MS_REF_TASK)
                                                   : self->selection;

  ms_run_append_label (
      self->run, ref.kind != MS_REF_NONE ? ref : ms_run_convert (self->run, self->selection, MS_REF_NAME),
      label);
  return g_string_free (label, FALSE);
}

void
ms_session_set_range (MsSession *self, guint8 *lanes, gint64 from, gint64 until)
{
  if (lanes == NULL && !self->range.has_range)
    return;
  g_free ((guint8 *) self->range.lanes);
  self->range = lanes != NULL
                    ? (MsCallScope){ .lanes = lanes, .has_range = TRUE, .from = from, .until = until }
                    : (MsCallScope){ 0 };
  g_signal_emit_by_name (self, "range-changed");
}

const MsCallScope *
ms_session_get_range (MsSession *self)
{
  return &self->range;
}

const char *
ms_session_get_search (MsSession *self)
{
  return self->search != NULL ? self->search : "";
}

void
ms_session_set_search (MsSession *self, const char *query)
{
  if (strcmp (query, ms_session_get_search (self)) == 0)
    return;
  g_free (self->search);
  self->search = g_strdup (query);
  ms_session_set_search_status (self, "");
  g_signal_emit_by_name (self, "search-changed");
}

void
ms_session_set_search_status (MsSession *self, const char *status)
{
  g_signal_emit_by_name (self, "status", status);
}

MsRequest *
ms_session_new_request (MsSession *self)
{
  MsRequest *request = g_new (MsRequest, 1);

  *request = (MsRequest){ ms_run_ref (self->run), self->selection, self->range,
                          g_strdup (ms_session_get_search (self)) };
  if (self->range.has_range)
    request->range.lanes =
        g_memdup2 (self->range.lanes, ms_run_get_timeline (self->run, NULL, NULL)->lanes->len + 1);
  else if (self->groups != NULL)
    request->range.lanes =
        ms_timeline_flag_groups (ms_run_get_timeline (self->run, NULL, NULL), self->groups);
  return request;
}

void
ms_request_free (gpointer request)
{
  MsRequest *self = request;

  ms_run_unref (self->run);
  g_clear_pointer (&self->options, ms_options_free);
  g_free ((guint8 *) self->range.lanes);
  g_free ((guint8 *) self->range.parts);
  g_free (self->search);
  g_free (self);
}

static void
ms_session_finalize (GObject *object)
{
  MsSession *self = MS_SESSION (object);

  ms_run_unref (self->run);
  g_free ((guint8 *) self->range.lanes);
  g_clear_pointer (&self->groups, g_hash_table_unref);
  g_free (self->search);
  G_OBJECT_CLASS (ms_session_parent_class)->finalize (object);
}

static void
ms_session_class_init (MsSessionClass *klass)
{
  static const char *const changes[] = { "selection-changed", "range-changed", "groups-changed",
                                         "view-changed", "search-changed" };

  G_OBJECT_CLASS (klass)->finalize = ms_session_finalize;
  for (gsize i = 0; i < G_N_ELEMENTS (changes); i++)
    g_signal_new (changes[i], MS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("status", MS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_STRING);
}

static void
ms_session_init (MsSession *self)
{
}
