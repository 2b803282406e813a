/* One way of looking at a run. A page is made when it is first shown, and observes the session. */

#pragma once

#include "app/commands/ms-export.h"
#include "app/gui/ms-session.h"
#include "widgets/ms-canvas.h"
#include "widgets/ms-work.h"

#define MS_RESOURCE_PATH "/io/github/makespan/Makespan"

#define MS_TYPE_PAGE (ms_page_get_type ())
G_DECLARE_DERIVABLE_TYPE (MsPage, ms_page, MS, PAGE, GtkBox)

/* Only the first is required. */
struct _MsPageClass
{
  GtkBoxClass parent_class;

  void (*start) (MsPage *self); /* once it has its session */

  /* These are called after start, and whenever the session changes. */
  void (*selection_changed) (MsPage *self);
  void (*range_changed) (MsPage *self);
  void (*groups_changed) (MsPage *self);
  void (*search_changed) (MsPage *self); /* only while the page is in view, and when it comes into view */

  /* Takes over what the user had marked on the same page of the run that this one replaces. */
  void (*inherit) (MsPage *self, MsPage *old);

  /* Brings the selection into view, and with @closely zooms to it. */
  void (*reveal) (MsPage *self, gboolean closely);

  /* Selects the next match of the search. */
  void (*step) (MsPage *self, gboolean backwards);

  /* Says how it looks, so that an export can look the same. */
  void (*describe) (MsPage *self, MsExportRequest *request);

  /* What has the keyboard when the page is shown. */
  GtkWidget *(*get_main_widget) (MsPage *self);
};

MsPage *ms_page_new (GType type, MsSession *session);
MsSession *ms_page_get_session (MsPage *self);

static inline MsRun *
ms_page_get_run (MsPage *self)
{
  return ms_session_get_run (ms_page_get_session (self));
}

void ms_page_reveal (MsPage *self, gboolean closely);

void ms_page_describe (MsPage *self, gboolean visible_part, MsExportRequest *request);

/* Makes what @canvas chooses the selection, and what it activates the subject of the action that shows it. */
void ms_page_follow_canvas (MsPage *self, MsCanvas *canvas);

/* Shows @text briefly in the window that @widget is in. */
void ms_toast (GtkWidget *widget, const char *text);
