#pragma once

#include <adwaita.h>

/* Panes reach each other through the window's actions, on the database that is showing:
 *
 *   win.open-sql (s)           a new editor tab with this text
 *   win.run-sql (s)            the same, and runs it
 *   win.browse-table (ss)      a table's rows, by schema and name
 *   win.show-structure (ss)    its Structure page
 *   win.show-diagram (ss)      the diagram; round that table, unless the name is empty
 *   win.open-tab (s)           any other tab, by its state as JSON; see dba-tab-state.h
 *   win.ask (s)                sends a question to the agent
 *   win.draft (s)              puts text in the composer
 *   win.open-database (s)      a saved name, URL or file; opened afresh if it is open already
 *   win.open-conversation (s)  by id
 *   win.choose-model, win.show-safety, win.show-audit, win.new-conversation
 */

/* Plain text, on the nearest toast overlay above @widget. */
void dba_ui_toast (GtkWidget *widget, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Plain text that is too much for a toast, in a dialog. */
void dba_ui_tell (GtkWidget *widget, const char *heading, const char *text);

/* A toast with the message, and a way to the whole of it. Silent for a cancellation. */
void dba_ui_report (GtkWidget *widget, const GError *error);

/* A GAsyncReadyCallback for a task whose source is a widget, when only its failure matters. */
void dba_ui_report_cb (GObject *widget, GAsyncResult *result, gpointer unused);

/* Gives a control without visible text its tooltip and accessible name. */
void dba_ui_set_label (GtkWidget *widget, const char *label);

/* What differs between GTK releases is behind the calls below. Their callbacks run only if the
 * person goes ahead and @widget is still there. */

typedef void (*DbaFileFunc) (GtkWidget *widget, GFile *file);

/* @filter may be NULL. */
void dba_ui_choose_file (GtkWidget *widget, const char *title, GtkFileFilter *filter,
                         DbaFileFunc func);
void dba_ui_choose_save_file (GtkWidget *widget, const char *title, const char *name,
                              DbaFileFunc func);

/* @verb labels the button. */
void dba_ui_choose_folder (GtkWidget *widget, const char *title, const char *verb,
                           DbaFileFunc func);

typedef void (*DbaConfirmFunc) (GtkWidget *widget, gpointer data);

/* Asks before something destructive. @verb labels the button. */
void dba_ui_confirm (GtkWidget *widget, const char *heading, const char *body, const char *verb,
                     DbaConfirmFunc func, gpointer data, GDestroyNotify destroy_data);

/* Shows a dialog, modal over @widget's window. Escape closes it. */
void dba_ui_present (GtkWidget *widget, GtkWindow *dialog);
