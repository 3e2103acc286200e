#pragma once

#include "ui/chat/dba-chat-item.h"

/* A row that is one line until it is unfolded. Its item remembers which it is. */
typedef struct
{
  DbaChatItem *item;
  GtkWidget *(*build_body) (DbaChatItem *item);
  GtkWidget *row;
  GtkWidget *header; /* a box, where further buttons may go */
  GtkWidget *button;
  GtkWidget *summary; /* the button's content */
  GtkWidget *body;    /* built when it is first unfolded */
} DbaFold;

/* The summary begins with @icon, which it takes, and @title. The row owns what is returned. */
DbaFold *dba_fold_new (DbaChatItem *item, GtkWidget *icon, const char *title,
                       GtkWidget *(*build_body) (DbaChatItem *item));
DbaFold *dba_fold_get (GtkWidget *row);

/* Fills the line with what the row is about. */
void dba_fold_add_subject (DbaFold *self, const char *text, gboolean is_code);
