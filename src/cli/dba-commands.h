#pragma once

#include "cli/dba-cli.h"

/* A row of the table of subcommands. */
typedef struct
{
  const char *name;     /* one or two words; empty for the window */
  const char *operands; /* for the help; NULL if it takes none */
  guint min_operands;
  guint max_operands;
  const char *summary;
  const char *options; /* that it accepts */
  gboolean (*run) (DbaCli *cli, GError **error);
  void (*report) (DbaCli *cli, const GError *error); /* what kept it from running; or NULL */
} DbaCommand;

/* The window comes first. Ends in a zeroed row. */
const DbaCommand *dba_commands_get_all (void);

/* The command that the words begin with, and in @operands the words after its name. */
const DbaCommand *dba_commands_find (DbaOptions *options, char ***operands, GError **error);

/* Refuses options and operands that @self does not take. */
gboolean dba_command_check (const DbaCommand *self, DbaOptions *options, char **operands,
                            GError **error);

/* A first word that is neither a command nor a database is a mistyped command. */
gboolean dba_commands_check_is_database (DbaCore *core, const char *word, GError **error);

char *dba_command_dup_help (const DbaCommand *self);
