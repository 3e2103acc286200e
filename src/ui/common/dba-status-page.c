#include "ui/common/dba-status-page.h"

#include "ui/common/dba-widgets.h"

void
dba_status_page_set (AdwStatusPage *page, const char *icon_name, const char *title,
                     const char *text)
{
  g_autofree char *markup = dba_markup_from_text (text);

  adw_status_page_set_icon_name (page, icon_name);
  adw_status_page_set_title (page, title);
  adw_status_page_set_description (page, markup);
}
