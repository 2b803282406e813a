/* A pull scanner for JSON of any size, in constant memory, with exact 64-bit integers.
 *
 * The first fault sticks: after it every call returns FALSE or its like, so loops end by themselves and a
 * reader looks for the error once, with ms_json_finish(). A call that reads a value always consumes it, and
 * returns FALSE, which is no fault, if it was of another type. NaN and Infinity are numbers, as Python writes
 * them. */

#pragma once

#include "model/io/ms-input.h"

/* Limits on the nesting of a value that is skipped, and on one string or captured value. */
#define MS_JSON_MAX_DEPTH (1 << 20)
#define MS_JSON_MAX_TOKEN (256 << 20)

typedef enum
{
  MS_JSON_NOTHING, /* the end of the input, or a fault */
  MS_JSON_NULL,
  MS_JSON_BOOLEAN,
  MS_JSON_NUMBER,
  MS_JSON_STRING,
  MS_JSON_ARRAY,
  MS_JSON_OBJECT,
} MsJsonType;

typedef struct
{
  /* Accepts trailing commas, raw control characters in strings, and unknown escapes. */
  gboolean loose;

  /*< private >*/
  const char *cursor, *end; /* a NUL and padding follow the end */
  const char *mark;         /* the start of a value that is being captured */
  gboolean after_value, ended;
  char *buffer;
  gsize capacity;
  guint64 buffer_offset;
  MsInput *input;
  GString *scratch, *key, *nesting;
  GError *error;
  gboolean error_has_place; /* finding its line takes a second reading, so that waits until it is reported */
  guint64 error_offset;
} MsJson;

#define MS_JSON_MAX_KEYS 24
#define MS_JSON_END (-1)
#define MS_JSON_OTHER (-2)

/* The bytes from the end of one value to the start of the next, and the key among them. */
typedef struct
{
  char text[46];
  guint8 length;
  gint8 key;
} MsJsonLead;

/* The keys that a reader wants from one kind of object. Objects in an array mostly repeat one layout, so this
 * also remembers the bytes that led to each key, which one comparison then passes. Keep one for a whole
 * array. */
typedef struct
{
  const char *const *names;
  int n_names;

  /*< private >*/
  int last;
  MsJsonLead next[MS_JSON_MAX_KEYS + 2][2]; /* by the key before */
  MsJsonLead seen[128];                     /* by a hash, for objects whose keys come in many orders */
} MsJsonKeys;

#define MS_JSON_KEYS(array) ((MsJsonKeys){ .names = (array), .n_names = G_N_ELEMENTS (array) })

/* Takes @input. @capacity is the size of the buffer at first, or 0 for the best. */
MsJson *ms_json_new (MsInput *input, gsize capacity);
MsJson *ms_json_open (const char *path, MsJob *job, GError **error);
/* Passes the first @offset bytes of the text unread. */
MsJson *ms_json_open_at (const char *path, gsize offset, MsJob *job, GError **error);
MsJson *ms_json_new_for_text (const char *text, gsize length);

/* Starts a scanner that was made for text afresh, on a copy of other text. */
void ms_json_set_text (MsJson *self, const char *text, gsize length);
void ms_json_free (MsJson *self);

/* Checks that only white space is left, and reports the first fault, if any. Input that ends too soon is
 * MS_ERROR_TRUNCATED. */
gboolean ms_json_finish (MsJson *self, GError **error);

/* Records a fault of the reader's own. The message will begin with the file, the line and the offset. */
void ms_json_fail (MsJson *self, MsError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
static inline gboolean
ms_json_failed (const MsJson *self)
{
  return self->error != NULL;
}

/* Whether the fault is that the input ended too soon. */
static inline gboolean
ms_json_is_cut_off (const MsJson *self)
{
  return g_error_matches (self->error, MS_ERROR, MS_ERROR_TRUNCATED);
}

/* The number of bytes consumed. */
guint64 ms_json_get_offset (const MsJson *self);

/* Returns the next @length bytes without consuming them, or fewer near the end. This is for scanning them on
 * other threads. */
MsText ms_json_look_ahead (MsJson *self, gsize length);

/* Consumes the first @length of those bytes, which must be whole elements of the current array. */
void ms_json_pass (MsJson *self, gsize length);

MsJsonType ms_json_peek (MsJson *self);
void ms_json_skip (MsJson *self);

/* Skips a value, and returns its JSON text. */
gboolean ms_json_read_raw (MsJson *self, MsText *json);

gboolean ms_json_enter_array (MsJson *self);
gboolean ms_json_enter_object (MsJson *self);

/* Each returns FALSE on leaving the container. After TRUE the caller must consume one value. */
gboolean ms_json_next_element (MsJson *self);

/* @key is NUL-terminated, and good until the next key is read. */
gboolean ms_json_next_member (MsJson *self, MsText *key);

/* These run the statement that follows for each element or member of the next value, and skip a value of
 * another type. */
#define MS_JSON_FOREACH_ELEMENT(json) \
  MS_JSON_LOOP (G_PASTE (entered_, __COUNTER__), ms_json_enter_array (json), ms_json_next_element (json))
#define MS_JSON_FOREACH_MEMBER(json, key)                                     \
  MS_JSON_LOOP (G_PASTE (entered_, __COUNTER__), ms_json_enter_object (json), \
                ms_json_next_member ((json), (key)))
#define MS_JSON_LOOP(entered, enter, next) for (const gboolean entered = (enter); (entered) && (next);)

/* Returns the index in @keys of the next member's key, MS_JSON_OTHER, or MS_JSON_END. */
int ms_json_next_key (MsJson *self, MsJsonKeys *keys);

/* The same, skipping the members that are not wanted. */
int ms_json_next_wanted (MsJson *self, MsJsonKeys *keys);

/* The key of the member for which MS_JSON_OTHER was just returned. */
static inline const char *
ms_json_get_other_key (const MsJson *self)
{
  return self->key->str;
}

/* Escapes are undone, with U+FFFD for a lone surrogate. The text may still be invalid UTF-8. */
gboolean ms_json_read_string (MsJson *self, MsText *text);

/* A string, or the text of a number. */
gboolean ms_json_read_text (MsJson *self, MsText *text);

/* Returns the index of a string among @count @words, or -1. */
int ms_json_read_word (MsJson *self, const char *const *words, int count);
gboolean ms_json_read_boolean (MsJson *self, gboolean *value);

/* An integer literal from -2^63 to 2^64 - 1, modulo 2^64. @value is left alone on failure, here and below. */
gboolean ms_json_read_int (MsJson *self, gint64 *value);

/* The same, or a string that holds one. */
gboolean ms_json_read_id (MsJson *self, guint64 *value);

/* A number, or a string that holds one, times 10^@places and rounded half up, without passing through a
 * double. */
gboolean ms_json_read_scaled (MsJson *self, int places, gint64 *value);

/* A number, or a string that holds one. It may be NaN or infinite. */
gboolean ms_json_read_real (MsJson *self, double *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsJson, ms_json_free)
