/* From a path to a run. */

#pragma once

#include "model/core/ms-run.h"
#include "model/io/ms-archive.h"

/* Something that can be loaded as one run. */
typedef struct
{
  const MsFormat *format;
  GStrv paths; /* several only if the format merges them */
  char *name;  /* for people */
  char *place; /* its directory, relative to what was searched; that directory's name if it is the same */
  MsArchive *archive; /* what the paths were unpacked from, or NULL */
  char *origin;       /* a path that opens it again, and outlasts any temporary folder */
} MsSource;

MsSource *ms_source_copy (const MsSource *self);
void ms_source_free (MsSource *self);

typedef struct
{
  const MsFormat *format; /* look only for this format's files; NULL for any */
  gboolean everywhere;    /* look below a directory even if it holds such a file itself */
  gboolean stays_near;    /* look no further below than the folders of ranks and of retained runs */
  gboolean or_npu;        /* take an NPU profile, by its usual name, in place of that format */
  gboolean is_unasked;    /* nobody named the place, so it is not tried as that format without a sign of it */
} MsSearch;

/* Returns what @path opens as: an array of one MsSource, or of several to choose from. An archive opens as
 * the directory or single file in it, and a path may lead into one. */
GPtrArray *ms_discover (const char *path, MsSearch search, MsJob *job, GError **error);

/* Fails, listing them, if @path opened as several @sources. */
gboolean ms_sources_check_single (const GPtrArray *sources, const char *path, GError **error);

/* Returns the path of the newest file of @format below @root. */
char *ms_discover_newest (const char *root, const MsFormat *format, GError **error);

/* Adds the paths of @other to @self, if both are of one format that merges its files. */
gboolean ms_source_merge (MsSource *self, const MsSource *other);

MsRun *ms_source_load (const MsSource *self, const MsOptions *options, MsJob *job, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (MsSource, ms_source_free)
