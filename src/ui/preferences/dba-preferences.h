#pragma once

#include "app/dba-core.h"

#include <adwaita.h>

void dba_preferences_present (GtkWidget *parent, DbaCore *core);
