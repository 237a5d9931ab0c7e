#include "core/store/models/bundle.h"

#include <string.h>
#include <zip.h>

static bool check_path(const char *path, pn_error *error) {
    g_auto(GStrv) parts = g_strsplit_set(path, "/\\", -1);
    return (g_utf8_validate(path, -1, NULL) && strlen(path) < 512 && parts[0] && parts[0][0] &&
            !strchr(path, ':') && !g_strv_contains((const char *const *)parts, "..")) ||
           pn_fail(error, PN_INVALID, "the path \"%.200s\" leads outside the bundle", path);
}

/* Folders, and what macOS adds to a zip file, are left out. */
static bool list_files(zip_t *zip, GPtrArray *paths, pn_error *error) {
    if (zip_get_num_entries(zip, 0) > 3 * PN_MOST_BUNDLE_FILES)
        return pn_fail(error, PN_TOO_LARGE, "a bundle has at most %d files", PN_MOST_BUNDLE_FILES);
    uint64_t bytes = 0;
    for (zip_int64_t i = 0; i < zip_get_num_entries(zip, 0); i++) {
        zip_stat_t file;
        if (zip_stat_index(zip, (zip_uint64_t)i, 0, &file) != 0)
            return pn_fail(error, PN_INVALID, "the zip file is damaged: %s", zip_strerror(zip));
        if (!check_path(file.name, error))
            return false;
        if (g_str_has_suffix(file.name, "/") || g_str_has_prefix(file.name, "__MACOSX/"))
            continue;
        bytes += MIN(file.size, (uint64_t)PN_MOST_BUNDLE_BYTES + 1);
        g_ptr_array_add(paths, (char *)file.name);
    }
    return (bytes <= PN_MOST_BUNDLE_BYTES && paths->len <= PN_MOST_BUNDLE_FILES) ||
           pn_fail(error, PN_TOO_LARGE, "a bundle has at most %d files of %d MiB together",
                   PN_MOST_BUNDLE_FILES, PN_MOST_BUNDLE_BYTES >> 20);
}

static bool add_file(GByteArray *bundle, zip_t *zip, const char *path, pn_error *error) {
    zip_stat_t stat;
    zip_file_t *file = zip_stat(zip, path, 0, &stat) == 0 ? zip_fopen(zip, path, 0) : NULL;
    char past_the_end = 0;
    bool ok = file &&
              zip_fread(file, pn_archive_add(bundle, path, PN_U8, stat.size), stat.size) ==
                  (zip_int64_t)stat.size &&
              zip_fread(file, &past_the_end, 1) == 0;
    if (file)
        zip_fclose(file);
    return ok || pn_fail(error, PN_INVALID, "\"%.200s\" cannot be read from the zip file", path);
}

/* The only XML file, or else the only scene.xml, as robots are often published. */
static const char *choose_main(const GPtrArray *paths, const char *main, pn_error *error) {
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    g_autoptr(GPtrArray) scenes = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);
        if (g_strcmp0(paths->pdata[i], main) == 0)
            return main;
        if (g_str_has_suffix(name, ".xml"))
            g_ptr_array_add(models, paths->pdata[i]);
        if (strcmp(name, "scene.xml") == 0)
            g_ptr_array_add(scenes, paths->pdata[i]);
    }
    if (!main && (models->len == 1 || scenes->len == 1))
        return (models->len == 1 ? models : scenes)->pdata[0];
    g_ptr_array_add(models, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)models->pdata);
    pn_fail_at(error, "main", "\"main\" must name the file to compile; the XML files are: %.300s",
               all);
    return NULL;
}

static int by_path(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_files(GByteArray *bundle, zip_t *zip, const char *main, pn_error *error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    if (!list_files(zip, paths, error) || !(main = choose_main(paths, main, error)))
        return false;
    g_ptr_array_sort(paths, by_path);
    pn_archive_put(bundle, PN_MAIN_ENTRY, PN_U8, main, strlen(main) + 1);
    for (guint i = 0; i < paths->len; i++) {
        if (i > 0 && strcmp(paths->pdata[i], paths->pdata[i - 1]) == 0)
            return pn_fail(error, PN_INVALID, "the zip file has \"%.200s\" twice",
                           (char *)paths->pdata[i]);
        if (!add_file(bundle, zip, paths->pdata[i], error))
            return false;
    }
    return true;
}

static bool unzip(GByteArray *bundle, const void *data, size_t size, const char *main,
                  pn_error *error) {
    zip_source_t *source = zip_source_buffer_create(data, size, false, NULL);
    zip_t *zip = zip_open_from_source(source, ZIP_RDONLY, NULL);
    if (!zip) {
        zip_source_free(source);
        return pn_fail(error, PN_INVALID,
                       "the zip file is damaged; with curl, send it with --data-binary");
    }
    bool ok = add_files(bundle, zip, main, error);
    zip_discard(zip);
    return ok;
}

GBytes *pn_bundle_make(GBytes *upload, const char *main, pn_error *error) {
    static const char single[] = "model.xml";
    size_t size = 0;
    const char *data = g_bytes_get_data(upload, &size);
    g_autoptr(GByteArray) bundle = g_byte_array_new();
    if (size >= 2 && memcmp(data, "PK", 2) == 0)
        return unzip(bundle, data, size, main, error)
                   ? g_byte_array_free_to_bytes(g_steal_pointer(&bundle))
                   : NULL;
    if (size == 0 || size > PN_MOST_BUNDLE_BYTES) {
        pn_fail(error, size ? PN_TOO_LARGE : PN_INVALID, "send an MJCF or zip file of up to %d MiB",
                PN_MOST_BUNDLE_BYTES >> 20);
        return NULL;
    }
    pn_archive_put(bundle, PN_MAIN_ENTRY, PN_U8, single, sizeof single);
    pn_archive_put(bundle, single, PN_U8, data, size);
    return g_byte_array_free_to_bytes(g_steal_pointer(&bundle));
}
