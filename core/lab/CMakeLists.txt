pn_layer(lab BELOW pn_store pn_experiments PACKAGES libnats)
