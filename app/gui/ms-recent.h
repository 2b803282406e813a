/* The runs that were opened lately. Choosing one activates "app.open-uri". */

#pragma once

#include <adwaita.h>

void ms_recent_add (const char *name, const char *path);
void ms_recent_clear (void);

/* These keep @menu, and the child of @bin, showing the list for as long as they live. */
void ms_recent_attach_menu (GMenu *menu);
void ms_recent_attach_list (AdwBin *bin);
