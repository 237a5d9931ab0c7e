pn_layer(store BELOW pn_life PACKAGES sqlite3 libzstd libzip libseccomp)
