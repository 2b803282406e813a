/* Pictures of a run, by the painters that the window uses. */

#pragma once

#include "app/commands/ms-export.h"
#include "model/core/ms-flame.h"

typedef enum
{
  MS_PICTURE_PNG,
  MS_PICTURE_SVG,
  MS_PICTURE_PDF
} MsPictureFormat;

gboolean ms_picture_write (MsExportView view,
                           MsPictureFormat format,
                           MsExportRequest *request,
                           MsOutput *out,
                           MsJob *job,
                           GError **error);

/* What pictures and other exports of a view are both made from. The last returns NULL, with no error, if no
 * edge is dropped. */
MsCallTree *ms_export_request_get_tree (MsExportRequest *request, MsJob *job, GError **error);
MsFlame *ms_export_request_new_flame (MsExportRequest *request, MsJob *job, GError **error);
MsDiagram *
ms_export_request_new_diagram (MsExportRequest *request, gboolean is_unplaced, MsJob *job, GError **error);
guint8 *ms_export_request_flag_dropped (MsExportRequest *request, MsJob *job, GError **error);

/* Returns --width, or 0 having failed. */
double ms_export_request_get_width (const MsExportRequest *request, GError **error);
