#pragma once

#include <adwaita.h>

/* Tabs for the pages of its "stack", which become a menu where they do not fit. */
#define DBA_TYPE_PAGE_SWITCHER (dba_page_switcher_get_type ())
G_DECLARE_FINAL_TYPE (DbaPageSwitcher, dba_page_switcher, DBA, PAGE_SWITCHER, AdwBin)
