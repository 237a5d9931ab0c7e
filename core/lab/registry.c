/* The instances by name. */
#include "core/lab/instance.h"

pn_instance *pn_lab_find(pn_lab *lab, const char *name, pn_error *error) {
    PN_LOCKED(&lab->lock);
    pn_instance *instance = g_tree_lookup(lab->instances, name);
    if (!instance)
        pn_fail(error, PN_NOT_FOUND, "there is no instance named \"%s\"", name);
    return instance ? pn_instance_ref(instance) : NULL;
}

GPtrArray *pn_lab_all(pn_lab *lab, const char *after, int most) {
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)pn_instance_unref);
    PN_LOCKED(&lab->lock);
    for (GTreeNode *node = g_tree_upper_bound(lab->instances, after);
         node && all->len < (guint)most; node = g_tree_node_next(node))
        if (g_tree_node_value(node))
            g_ptr_array_add(all, pn_instance_ref(g_tree_node_value(node)));
    return all;
}

bool pn_lab_claim(pn_lab *lab, const char *name, pn_error *error) {
    PN_LOCKED(&lab->lock);
    if (g_tree_lookup_node(lab->instances, name)) {
        pn_fail(error, PN_CONFLICT, "there is already an instance named \"%s\"", name);
        return pn_error_within(error, "name");
    }
    if (g_tree_nnodes(lab->instances) >= lab->settings.max_instances)
        return pn_fail(error, PN_CONFLICT, "there are %d instances, which is max_instances",
                       g_tree_nnodes(lab->instances));
    g_tree_insert(lab->instances, g_strdup(name), NULL);
    return true;
}

void pn_lab_register(pn_lab *lab, pn_instance *instance) {
    pthread_mutex_lock(&lab->lock);
    g_tree_insert(lab->instances, g_strdup(instance->name), pn_instance_ref(instance));
    pthread_mutex_unlock(&lab->lock);
    pn_instance_announce(instance, "created");
}

void pn_lab_unregister(pn_lab *lab, const char *name) {
    pthread_mutex_lock(&lab->lock);
    G_GNUC_UNUSED g_autoptr(pn_instance) instance = g_tree_lookup(lab->instances, name);
    g_tree_remove(lab->instances, name);
    pthread_mutex_unlock(&lab->lock);
}
