/* A line above a page that offers one action, until it is taken or dismissed. */

#pragma once

#include <adwaita.h>

#define MS_TYPE_BANNER (ms_banner_get_type ())
G_DECLARE_FINAL_TYPE (MsBanner, ms_banner, MS, BANNER, GtkBox)

/* With a NULL @action there is only the text, which is never markup. */
void ms_banner_show (MsBanner *self, const char *text, const char *button_label, const char *action);
void ms_banner_hide (MsBanner *self);
