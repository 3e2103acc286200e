#pragma once

#include "support/test-cases.h"
#include "support/test-guard.h"

/* A database that has been set up as a file of tests/engines/cases says. */
typedef struct
{
  GPtrArray *sections; /* of DbaTestSection, with the placeholders filled in */
  char *folder;
  DbaConnection *server; /* NULL if there is none */
  DbaGuard *guard;       /* under the file's scope */
} DbaTestSubject;

/* @name is the file's, without .txt. If its server is absent, this skips the test and gives NULL.
 */
DbaTestSubject *dba_test_subject_new (const char *name);
void dba_test_subject_free (DbaTestSubject *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaTestSubject, dba_test_subject_free)
