/* Typed values, and tables of them whose cells may be computed when asked for. */

#pragma once

#include "model/core/ms-ref.h"

typedef enum
{
  MS_VALUE_NULL, /* not available */
  MS_VALUE_BOOL,
  MS_VALUE_INT,
  MS_VALUE_REAL,
  MS_VALUE_ID, /* unsigned 64 bits, which JSON carries as a decimal string */
  MS_VALUE_TEXT,
  MS_VALUE_LIST, /* a flat array, held as its JSON text */
} MsValueType;

typedef struct
{
  MsValueType type;
  union
  {
    gint64 integer; /* also a boolean */
    double real;
    guint64 id;
    const char *text; /* borrowed */
  };
} MsValue;

static inline MsValue
ms_null (void)
{
  return (MsValue){ .type = MS_VALUE_NULL };
}
static inline MsValue
ms_bool (gboolean value)
{
  return (MsValue){ .type = MS_VALUE_BOOL, .integer = value != FALSE };
}
static inline MsValue
ms_int (gint64 value)
{
  return (MsValue){ .type = MS_VALUE_INT, .integer = value };
}
static inline MsValue
ms_real (double value)
{
  return (MsValue){ .type = MS_VALUE_REAL, .real = value };
}
static inline MsValue
ms_id (guint64 value)
{
  return (MsValue){ .type = MS_VALUE_ID, .id = value };
}
static inline MsValue
ms_text (const char *text)
{
  return (MsValue){ .type = text != NULL ? MS_VALUE_TEXT : MS_VALUE_NULL, .text = text };
}
static inline MsValue
ms_list (const char *json)
{
  return (MsValue){ .type = MS_VALUE_LIST, .text = json };
}
static inline MsValue
ms_value_if (gboolean known, MsValue value)
{
  return known ? value : ms_null ();
}

static inline gboolean
ms_value_has_text (MsValue value)
{
  return value.type == MS_VALUE_TEXT || value.type == MS_VALUE_LIST;
}

/* The size of a number; 0 for anything else. */
double ms_value_to_real (MsValue value);

/* How people see a value. JSON and CSV carry it unrounded, with the unit in the key. */
typedef enum
{
  MS_UNIT_TEXT,
  MS_UNIT_NAME, /* text, with the name's colour beside it */
  MS_UNIT_NUMBER,
  MS_UNIT_HEX,    /* an address or a pattern of bits */
  MS_UNIT_DIGITS, /* a number of any size, to four significant digits */
  MS_UNIT_NS,
  MS_UNIT_US,
  MS_UNIT_MS,
  MS_UNIT_PERCENT,
  MS_UNIT_SHARE,  /* a percentage of a whole, drawn as a bar */
  MS_UNIT_CHANGE, /* from here on, a sign is always shown */
  MS_UNIT_US_CHANGE,
  MS_UNIT_MS_CHANGE,
  MS_UNIT_PERCENT_CHANGE,
} MsUnit;

static inline gboolean
ms_unit_is_numeric (MsUnit unit)
{
  return unit >= MS_UNIT_NUMBER;
}

/* Appends @value as people see it, rounded and without the unit's symbol. */
void ms_value_append (GString *out, MsValue value, MsUnit unit);

/* The same with the symbol. */
void ms_value_append_with_unit (GString *out, MsValue value, MsUnit unit);

typedef struct
{
  const char *key;   /* for programs; NULL if it is only for people */
  const char *title; /* for people, untranslated; NULL if it is only for programs */
  MsUnit unit;
  guint32 color; /* if not 0, an MsColor: the row's bars of MS_UNIT_SHARE are split among such columns */
} MsColumn;

/* Appends the translated title and the unit's symbol. */
void ms_column_append_heading (GString *out, const MsColumn *column);

typedef struct
{
  /* Must be thread-safe. The value may borrow @scratch, which arrives empty. */
  MsValue (*get_cell) (gconstpointer data, guint32 row, guint column, GString *scratch);
  MsRef (*get_ref) (gconstpointer data, guint32 row); /* optional */
  GDestroyNotify free;
} MsTableSource;

typedef struct
{
  const char *key; /* NULL if it is only for people */
  char *title;     /* translated; NULL if it is only for programs */
  const MsColumn *columns;
  guint n_columns;
  guint32 n_rows;
  guint32 *colors; /* by row, owned: the MsColor of its name, or 0 for the usual one. May be NULL */

  /*< private >*/
  const MsTableSource *source;
  gpointer data;
} MsTable;

/* A table that stores its rows. @key and @columns must be static. */
MsTable *ms_table_new (const char *key, const char *title, const MsColumn *columns, guint n_columns);

/* Copies one value for each column. */
void ms_table_add_row (MsTable *self, MsRef ref, const MsValue *cells);

/* A table that asks @source for its cells, and owns @data. */
MsTable *ms_table_new_computed (const char *key,
                                const char *title,
                                const MsColumn *columns,
                                guint n_columns,
                                guint32 n_rows,
                                const MsTableSource *source,
                                gpointer data);

MsTable *ms_table_ref (MsTable *self);
void ms_table_unref (MsTable *self);

/* The value is good until @scratch next changes. */
MsValue ms_table_get_cell (const MsTable *self, guint32 row, guint column, GString *scratch);
/* The same by the key of a column, which must be there. */
MsValue ms_table_find_cell (const MsTable *self, guint32 row, const char *key, GString *scratch);

MsRef ms_table_get_ref (const MsTable *self, guint32 row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsTable, ms_table_unref)
