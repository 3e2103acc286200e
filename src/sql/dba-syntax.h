#pragma once

#include <gio/gio.h>

/* The outline of a statement: as much as says which tables it opens, which functions it calls and
 * where each value may come from. Every engine's parser gives this one shape. */
typedef enum
{
  /* What gives rows. */
  DBA_NODE_QUERY,  /* CTEs, then SELECTs or QUERYs that are combined by position, and FILTERs */
  DBA_NODE_CTE,    /* name and columns; a QUERY, then an ITEM for each column the engine adds */
  DBA_NODE_SELECT, /* sources, ITEMs, FILTERs and PINs */
  DBA_NODE_PLAN,   /* EXPLAIN of its child */
  DBA_NODE_REPORT, /* SHOW or PRAGMA; a MENTION for what it describes, and FILTERs */

  /* Sources. Each may have an alias and columns. */
  DBA_NODE_TABLE,    /* schema and name; an EXPRESSION for each argument */
  DBA_NODE_DERIVED,  /* a QUERY */
  DBA_NODE_FUNCTION, /* expressions that give rows of an unknown shape */
  DBA_NODE_GROUP,    /* sources in parentheses */
  DBA_NODE_SHARED,   /* a join on USING columns; without any, a natural one */

  /* Expressions. A QUERY may stand for one too. */
  DBA_NODE_ITEM,       /* one of a select list, with its alias if that is known */
  DBA_NODE_EXPRESSION, /* made of its children */
  DBA_NODE_FILTER,     /* reads its children, but passes none of their values on */
  DBA_NODE_CONDITION,  /* the test of a CASE */
  DBA_NODE_STAR,       /* table, or none; an ALIAS for what it replaces, a TEXT for what it omits */
  DBA_NODE_COLUMN,     /* table, or none, and name */
  DBA_NODE_TEXT,       /* a string literal, in name */
  DBA_NODE_CALL,       /* schema and name; an EXPRESSION for each argument */
  DBA_NODE_ROUTINE,    /* name; the QUERY that is a called function's body */
  DBA_NODE_MENTION,    /* schema and name of a table that is described, not read */
  DBA_NODE_PIN,        /* a top-level AND term: its first child, a COLUMN, equals one of the rest */
  DBA_NODE_CURRENT_SCHEMA,
  DBA_NODE_ALIAS, /* alias; its children have that name anywhere in the query */
} DbaNodeKind;

typedef enum
{
  DBA_NODE_RECURSIVE = 1 << 0,     /* QUERY: its CTEs see themselves and each other */
  DBA_NODE_LATERAL = 1 << 1,       /* DERIVED */
  DBA_NODE_TARGET = 1 << 2,        /* TABLE: is written to */
  DBA_NODE_OPTIONAL = 1 << 3,      /* COLUMN: may be syntax or text. MENTION, TABLE: may not exist.
                                      CTE: a table may be meant instead, anywhere */
  DBA_NODE_WIDE = 1 << 4,          /* ITEM: expands to any number of columns */
  DBA_NODE_GUESSED = 1 << 5,       /* ITEM: its alias had no AS */
  DBA_NODE_NAMES_TABLE = 1 << 6,   /* CALL: describes the table that its first argument names */
  DBA_NODE_LISTS_ALL = 1 << 7,     /* REPORT, CALL: may tell of any table */
  DBA_NODE_LOOSE = 1 << 8,         /* CALL: quoted, or apart from its parenthesis */
  DBA_NODE_SHOWS_VALUES = 1 << 9,  /* PLAN: its text may quote what was read while planning */
  DBA_NODE_USER_DEFINED = 1 << 10, /* CALL: may not be the built-in of that name */
  DBA_NODE_PATH = 1 << 11,    /* COLUMN, STAR: any of its columns may be a table, column or field.
                                 TABLE: may be an array within another source's rows */
  DBA_NODE_BLENDED = 1 << 12, /* SELECT, QUERY: any column may hold any of its values */
  DBA_NODE_BY_NAME = 1 << 13, /* SELECT, QUERY: is combined with the arms before it by name */
  DBA_NODE_UNSURE = 1 << 14,  /* CTE: a table may be meant instead, until it is defined */
  DBA_NODE_GIVES_ROWS = 1 << 15, /* CALL: stands where a table would */
  DBA_NODE_ORDERS = 1 << 16,     /* COLUMN: is where it may be an item's alias, as in ORDER BY */
} DbaNodeFlags;

typedef struct _DbaNode DbaNode;

struct _DbaNode
{
  DbaNodeKind kind;
  DbaNodeFlags flags;
  char *schema;
  char *table;
  char *name;
  char *alias;
  char *function;     /* COLUMN: the forbidden function that it calls, unless it is a real column */
  GPtrArray *columns; /* of names */
  GPtrArray *children; /* of DbaNode */
};

DbaNode *dba_node_new (DbaNodeKind kind);
void dba_node_free (DbaNode *self);

/* Appends a child and lends it. */
DbaNode *dba_node_add (DbaNode *self, DbaNodeKind kind);

/* Moves the children from @first on into a new last child, and lends that. */
DbaNode *dba_node_wrap (DbaNode *self, guint first, DbaNodeKind kind);

/* NULL past the last. */
DbaNode *dba_node_get_child (const DbaNode *self, guint index);

/* Lends every node of that kind from @self down. Returns: (element-type DbaNode) */
GPtrArray *dba_node_collect (DbaNode *self, DbaNodeKind kind);

/* The same, but not from the queries within @self. */
GPtrArray *dba_node_collect_own (DbaNode *self, DbaNodeKind kind);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaNode, dba_node_free)
