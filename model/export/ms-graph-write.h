/* A diagram as a file. @dropped flags the graph's edges that are left out, and may be NULL. */

#pragma once

#include "model/io/ms-output.h"
#include "model/layout/ms-diagram.h"

/* With pan, zoom, search and each task's details. */
void ms_diagram_write_html (const MsDiagram *diagram, const guint8 *dropped, MsOutput *out);
void ms_diagram_write_dot (const MsDiagram *diagram, const guint8 *dropped, MsOutput *out);
