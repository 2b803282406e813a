/* One plane of a tensor. A click or a drag selects cells, and Ctrl+C copies them.
 *
 * Signal: "picked" (guint64) with the element that a click on the heat map leads to. */

#pragma once

#include "model/core/ms-run.h"
#include "model/core/ms-tensor.h"
#include "widgets/ms-canvas.h"

#define MS_TYPE_TENSOR_VIEW (ms_tensor_view_get_type ())
G_DECLARE_FINAL_TYPE (MsTensorView, ms_tensor_view, MS, TENSOR_VIEW, MsCanvas)

/* @tensor, which is copied, borrows from @run. It must have elements. A tensor of the same shape keeps the
 * place. */
void ms_tensor_view_show (MsTensorView *self,
                          MsRun *run,
                          const MsTensor *tensor,
                          guint64 plane,
                          MsNotation notation,
                          gboolean as_heat_map);

/* Selects an element of the plane in view, and scrolls to it. */
void ms_tensor_view_go_to (MsTensorView *self, guint64 element);
guint64 ms_tensor_view_get_element (MsTensorView *self);
