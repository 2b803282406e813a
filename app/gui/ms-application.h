#pragma once

#include <adwaita.h>

GApplication *ms_application_new (void);
