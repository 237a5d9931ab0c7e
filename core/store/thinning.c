/* Which automatic checkpoints go. The gaps between those that stay grow with the square root of
 * their age, so the recent past is quick to replay and no stretch of the distant past is very long.
 */
#include <math.h>
#include <string.h>

#include "core/store/checkpoints.h"
#include "core/store/sql.h"

enum { LATEST_KEPT = 3, KEPT_OF_PREVIOUS_BRANCH = 4, KEPT_OF_OLDER_BRANCH = 2, KEPT_PER_GUARD = 8 };

static const pn_checkpoint *nth(const GPtrArray *checkpoints, guint i) {
    return g_ptr_array_index(checkpoints, i);
}

/* Marks those that go last: the latest few, the latest that guards took, and the first on the
 * present platform, without which the time after a change could not be replayed. */
static void find_precious(const GPtrArray *automatic, int kept, bool *precious) {
    int guards_left = kept / KEPT_PER_GUARD;
    bool platform_found = false;
    for (guint i = automatic->len - 1; i > 0; i--) {
        bool guard = strcmp(nth(automatic, i)->cause, "guard") == 0 && guards_left-- > 0;
        bool platform = !platform_found &&
                        strcmp(nth(automatic, i)->platform, nth(automatic, i - 1)->platform) != 0;
        platform_found |= platform;
        precious[i] = guard || platform || automatic->len - i <= LATEST_KEPT;
    }
}

/* Never the first or the last, and the oldest if all between are precious. */
static guint least_missed(const GPtrArray *automatic, int kept) {
    g_autofree bool *precious = g_new0(bool, automatic->len);
    find_precious(automatic, kept, precious);
    int64_t now = nth(automatic, automatic->len - 1)->at.tick;
    guint chosen = 1;
    double least = INFINITY;
    for (guint i = 1; i + 1 < automatic->len; i++) {
        int64_t before = nth(automatic, i - 1)->at.tick;
        double gap = (double)(nth(automatic, i + 1)->at.tick - before);
        double loss = gap / sqrt((double)(now - before) + 1);
        if (!precious[i] && loss < least) {
            least = loss;
            chosen = i;
        }
    }
    return chosen;
}

static bool drop_branch(pn_store *store, pn_position at, pn_error *error) {
    return pn_store_run(store,
                        PN_SQL("DELETE FROM checkpoints WHERE instance = ? AND branch = ?",
                               pn_int(at.instance), pn_int(at.branch)),
                        error) &&
           pn_store_run(store,
                        PN_SQL("DELETE FROM inputs WHERE instance = ? AND branch = ?",
                               pn_int(at.instance), pn_int(at.branch)),
                        error) &&
           pn_store_run(store,
                        PN_SQL("DELETE FROM journal WHERE instance = ? AND branch = ?",
                               pn_int(at.instance), pn_int(at.branch)),
                        error);
}

/* `restores_ago` is 0 for the newest branch. */
static bool thin_branch(pn_store *store, const pn_checkpoint *checkpoints, guint count,
                        int64_t restores_ago, int kept, pn_error *error) {
    g_autoptr(GPtrArray) automatic = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        if (!checkpoints[i].name)
            g_ptr_array_add(automatic, (void *)&checkpoints[i]);
    if (restores_ago > 1 && automatic->len == count)
        return drop_branch(store, checkpoints->at, error);
    if (restores_ago > 0)
        kept = MIN(kept, restores_ago == 1 ? KEPT_OF_PREVIOUS_BRANCH : KEPT_OF_OLDER_BRANCH);
    while (automatic->len > (guint)kept) {
        const pn_checkpoint *dropped =
            g_ptr_array_remove_index(automatic, least_missed(automatic, kept));
        if (!pn_store_delete_checkpoint(store, dropped->id, error))
            return false;
    }
    return true;
}

bool pn_store_thin(pn_store *store, int64_t instance, int kept, pn_error *error) {
    g_autoptr(GArray) all = pn_store_checkpoints(store, instance, error);
    if (!all)
        return false;
    const pn_checkpoint *checkpoints = (const pn_checkpoint *)all->data;
    for (guint first = 0, end = 0; first < all->len; first = end) {
        int64_t branch = checkpoints[first].at.branch;
        while (end < all->len && checkpoints[end].at.branch == branch)
            end++;
        if (!thin_branch(store, checkpoints + first, end - first,
                         checkpoints[all->len - 1].at.branch - branch, kept, error))
            return false;
    }
    return true;
}
