/* The values of one record of an args dump, with the controls that choose a plane and how it is shown. */

#pragma once

#include "app/gui/ms-page.h"

#define MS_TYPE_TENSOR_PANE (ms_tensor_pane_get_type ())
G_DECLARE_FINAL_TYPE (MsTensorPane, ms_tensor_pane, MS, TENSOR_PANE, GtkBox)

/* @run must outlive the pane. An @index of MS_NONE shows no record. */
void ms_tensor_pane_show (MsTensorPane *self, MsRun *run, guint32 index);
