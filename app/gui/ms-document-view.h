/* The sides of a document, one in view at a time, under a bar that switches between them and holds the
 * choices of that side. It emits "changed" when the side, its page or its selection has. */

#pragma once

#include "app/commands/ms-document.h"
#include "app/gui/ms-run-view.h"

#define MS_TYPE_DOCUMENT_VIEW (ms_document_view_get_type ())
G_DECLARE_FINAL_TYPE (MsDocumentView, ms_document_view, MS, DOCUMENT_VIEW, GtkBox)

/* Builds, on the calling thread, what the first pages need. Returns FALSE on an error. */
gboolean ms_document_view_prepare (const MsDocument *document, MsJob *job, GError **error);

/* It looks at what @previous, which may be NULL, was looking at. */
MsDocumentView *ms_document_view_new (const MsDocument *document, MsDocumentView *previous);

/* That of the side in view. */
MsRunView *ms_document_view_get_run_view (MsDocumentView *self);

/* Sides are called "device" and "host". Nothing happens if the document lacks that side. */
const char *ms_document_view_get_side (MsDocumentView *self);
void ms_document_view_set_side (MsDocumentView *self, const char *name);

/* These turn to the other side if only it has the page or the label. The second returns FALSE if neither has.
 */
void ms_document_view_set_page (MsDocumentView *self, const char *name);
gboolean ms_document_view_select (MsDocumentView *self, const char *label);

/* Makes the choosers show again what the run was loaded with. */
void ms_document_view_reset_choices (MsDocumentView *self);
